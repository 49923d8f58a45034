from dataclasses import replace

import numpy as np
import pytest

from metaphylo.analyses.robustness import kinds
from metaphylo.methods.recipe import Recipe
from metaphylo.model.id_lists import IdLists
from tests.builders import random_dataset


@pytest.mark.parametrize(("kind", "lost", "gained"), [("reactions", 1, 1), ("incomplete", 2, 0)])
def test_errors_reach_the_kos_that_weighted_reads(kind, lost, gained):
    has = np.arange(400) // 100 == np.arange(4)[:, None]
    kos = IdLists.of([f"K{number:05}" for number in range(400)], has)
    dataset, recipe = replace(random_dataset(0, organisms=4), kos=kos), Recipe.of("weighted")
    none, low, high = (
        kinds.perturbed_view(dataset, recipe, kind, rate, 1).present for rate in (0, 0.2, 0.5)
    )
    assert (none == has).all()
    assert (has & ~low).sum(axis=1).tolist() == [10 * lost] * 4
    assert (~has & low).sum(axis=1).tolist() == [10 * gained] * 4
    assert ((has != low) <= (has != high)).all()
