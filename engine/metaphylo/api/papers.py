"""The papers' worked examples, and their published sets computed again."""

import pandas as pd

from metaphylo import memory
from metaphylo.analyses.comparison.reproduction import reproduction
from metaphylo.analyses.comparison.reproduction import verdicts as verdicts
from metaphylo.figures.examples import mmal_example as mmal_example
from metaphylo.figures.examples import rdl_example as rdl_example
from metaphylo.figures.examples import weights_example as weights_example
from metaphylo.model.dataset import Dataset


def reproduced(whole: Dataset) -> pd.DataFrame:
    return memory.results.remember(("reproduction", whole.digest), lambda: reproduction(whole))
