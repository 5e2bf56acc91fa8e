"""Principal components, across widths.

The target is twice scikit-learn's speed up to a dozen columns, and its speed beyond. `pca` also
keeps a copy of the data, and centres them before it multiplies, so that an offset costs no digits.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.decomposition import PCA

from benchmarks.timing import Timing, race
from helpers import pca

SHAPES = [
    (1_000_000, 2),
    (100_000, 5),
    (250_000, 8),
    (50_000, 12),
    (20_000, 30),
    (10_000, 100),
    (3_000, 500),
    (100, 2_000),
]


def rows() -> Iterator[Timing]:
    for n, d in SHAPES:
        rng = np.random.default_rng([n, d])
        table = 10 + rng.normal(size=(n, d)) * rng.uniform(0.5, 3, d) + rng.normal(size=(n, 1))
        np.testing.assert_allclose(
            pca(table).variances, PCA().fit(table).explained_variance_, 1e-6, 1e-12
        )
        peers = {"scikit-learn": partial(PCA().fit, table)}
        yield race(f"`pca`, {n:,} × {d:,}", partial(pca, table), peers, target=2 if d <= 12 else 1)
