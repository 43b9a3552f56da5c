"""The largest singular values of a sparse matrix, and their vectors."""

from typing import Any

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.i18n import _
from tui_ir.plumbing import progress

_DENSE_UP_TO = 500
# As `is_exact` counts work, this much takes about six seconds.
_MOST_WORK = 5e8
_SPARE_VECTORS = 10
_ROUNDS = 5
# The work is done on squares, so half the digits are all that can be trusted.
_NEGLIGIBLE = {"float64": 1e-6, "float32": 2e-3}


def is_exact(shape: tuple[int, int], entries: int, k: int) -> bool:
    """Whether `truncated_svd` is exact for such a matrix, as it is wherever that takes seconds."""
    side = min(shape)
    return _is_small(side, k) or k * (entries + side * k / 3) <= _MOST_WORK


def _is_small(side: int, k: int) -> bool:
    return side <= max(_DENSE_UP_TO, 3 * k)


def truncated_svd(matrix: Any, k: int) -> tuple[Array, Array]:
    """Up to k singular values, falling, and the right singular vectors as columns.

    Fewer come back if the matrix's rank is lower. The same matrix always gives the same result.
    """
    is_wide = matrix.shape[0] < matrix.shape[1]
    tall = matrix.T if is_wide else matrix
    side = tall.shape[1]
    if _is_small(side, k):
        basis, gram = None, (tall.T @ tall).toarray()
    elif is_exact(matrix.shape, matrix.nnz, k):
        basis, gram = _lanczos(tall, k)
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
    # Single precision halves what each search of a large collection must read.
    return values, np.ascontiguousarray(vectors, np.float64 if basis is None else np.float32)


def _lanczos(tall: Any, k: int) -> tuple[Array, Array]:
    """The k directions that the matrix stretches most, and its square there."""
    from scipy.sparse.linalg import svds

    progress.report(_("Finding latent dimensions"), 0)
    # ARPACK refuses a matrix of zeros, for which any directions will do.
    basis = np.eye(tall.shape[1], k)
    if tall.count_nonzero():
        basis = svds(tall, k, tol=1e-5, random_state=0, return_singular_vectors="vh")[2].T
    image = tall @ basis
    return basis, image.T @ image


def _dominant_subspace(tall: Any, size: int) -> tuple[Array, Array]:
    """What `_lanczos` gives, approximately and in a fraction of the time.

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
