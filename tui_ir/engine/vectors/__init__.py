"""Documents as points in a space, for the latent and the dense model."""
