"""How strongly a character goes with a trait: closely, and on many branches.

Closeness is the correlation of their contrasts, as in generalised least squares. Alone, it is high
for each gene of a clade in which the trait happened to change. Agreement is the sum of the
contrasts' products over the root of their sum of squares (a t with White's standard error): with
k equal changes it is √k, however large they are. Strength is a geometric mean of the two.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Singles = NDArray[np.float32]


class Weighting(NamedTuple):
    """Any weighting gives a valid test. These kept false findings rare on poor trees."""

    highest_lambda: float
    """Genes are missed and traits misjudged. Near 1, an error between sisters outweighs a clade."""
    agreement: float
    """Its weight in the mean."""


CLASSES, NUMBER = Weighting(0.7, 1 / 2), Weighting(0.9, 2 / 3)


class Traits(NamedTuple):
    """A row of contrasts for each, of length 1."""

    contrasts: Singles
    squares: Singles

    @classmethod
    def of(cls, contrasts: Singles) -> "Traits":
        return cls(contrasts, np.square(contrasts))


def strengths(traits: Traits, characters: Singles, weighting: Weighting) -> tuple[Singles, Singles]:
    """Traits × characters, from 0 to 1; and the correlations. A character is a unit column."""
    correlations = traits.contrasts @ characters
    # Agreement over its greatest possible value is the correlation over the root of this.
    spread = traits.squares @ (np.square(characters) * len(characters))
    spread += 1e-10
    np.log(spread, out=spread)
    spread *= -weighting.agreement / 2
    return np.exp(spread, out=spread) * np.abs(correlations), correlations
