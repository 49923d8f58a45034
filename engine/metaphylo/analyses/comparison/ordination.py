"""Principal coordinates analysis (Gower, 1966): a flat map of a distance matrix."""

import numpy as np

from metaphylo.model.arrays import Floats
from metaphylo.model.distances import Distances


def principal_coordinates(distances: Distances) -> tuple[Floats, tuple[float, ...]]:
    """Organisms × two axes, and each axis's eigenvalue as a share of the sum of all."""
    from sklearn.decomposition import KernelPCA  # takes a second to import

    squares = np.square(distances.matrix)
    if not (total := squares.sum() / (2 * len(squares))):
        return np.zeros((len(squares), 2)), (0.0, 0.0)
    squares *= -0.5
    # The same as `ClassicalMDS`, which would work out all the axes.
    analysis = KernelPCA(2, kernel="precomputed", random_state=0, copy_X=False)
    points = analysis.fit_transform(squares).round(10) + 0.0
    return points, tuple((analysis.eigenvalues_ / total).tolist())
