"""A number that shifts where the real one does, and is tied to no character.

Its contrasts are the real number's, each with a random sign (the wild bootstrap). A clade's shift
is then in every simulated number too, so that clade's own genes are no findings. Nor does this
rest on the tree's lengths being right.
"""

import numpy as np

from metaphylo.model.arrays import Floats


def simulated(residuals: Floats, count: int, generator: np.random.Generator) -> Floats:
    """Contrasts × ``count`` numbers."""
    return np.asarray(residuals[:, None] * generator.choice([-1.0, 1.0], (len(residuals), count)))
