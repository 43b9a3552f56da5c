"""The largest singular values of a sparse matrix, and their vectors."""

from typing import Any

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.i18n import _
from tui_ir.plumbing import progress

_EXACT_UP_TO = 500
_SPARE_VECTORS = 10
_ROUNDS = 5
# The work is done on squares, so half the digits are all that can be trusted.
_NEGLIGIBLE = {"float64": 1e-6, "float32": 2e-3}


def truncated_svd(matrix: Any, k: int) -> tuple[Array, Array]:
    """Up to k singular values, falling, and the right singular vectors as columns.

    Fewer come back if the matrix's rank is lower. The same matrix always gives the same result.
    """
    is_wide = matrix.shape[0] < matrix.shape[1]
    tall = matrix.T if is_wide else matrix
    side = tall.shape[1]
    if side <= max(_EXACT_UP_TO, k + _SPARE_VECTORS):
        basis, gram = None, (tall.T @ tall).toarray()
    else:
        tall = tall.astype(np.float32)
        basis, gram = _dominant_subspace(tall, k + _SPARE_VECTORS)
    squares, rotation = np.linalg.eigh(gram)
    values = np.sqrt(np.maximum(squares[::-1][:k], 0))
    values = values[values > _NEGLIGIBLE[tall.dtype.name] * values.max(initial=0)]
    vectors = rotation[:, ::-1][:, : len(values)].astype(tall.dtype)
    vectors = vectors if basis is None else basis @ vectors
    if is_wide:
        vectors = tall @ (vectors / values.astype(tall.dtype))
    if len(values):
        # A vector and its negative are equally good. This makes its largest entry positive.
        vectors *= np.where(vectors.max(axis=0) < -vectors.min(axis=0), -1, 1).astype(tall.dtype)
    return values, np.ascontiguousarray(vectors)


def _dominant_subspace(tall: Any, size: int) -> tuple[Array, Array]:
    """An orthonormal basis of the directions that the matrix stretches most, and its square there.

    Random vectors are multiplied by the matrix again and again, which turns them that way.
    """
    by_row, by_column = tall.tocsr(), tall.T.tocsr()
    basis = np.random.default_rng(0).standard_normal((tall.shape[1], size), np.float32)
    for done in range(_ROUNDS):
        progress.report(_("Finding latent dimensions"), done / _ROUNDS)
        basis = _orthonormal(by_column @ (by_row @ basis))
    image = by_row @ (basis := _orthonormal(basis))
    return basis, (image.T @ image).astype(np.float64)


def _orthonormal(vectors: Array) -> Array:
    """Through their small Gram matrix, which is several times quicker than a QR decomposition."""
    wide = vectors.astype(np.float64)
    squares, rotation = np.linalg.eigh(wide.T @ wide)
    kept = squares > 1e-13 * squares[-1]
    return (wide @ (rotation[:, kept] / np.sqrt(squares[kept]))).astype(np.float32)
