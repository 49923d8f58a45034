"""Random moves on all pages. METAPHYLO_WANDER=1,2,3 runs those seeds in place of the usual one."""

import os
import random
import shutil

import pytest

from tests.browser.wanderer import Wanderer

SEEDS = [int(seed) for seed in os.environ.get("METAPHYLO_WANDER", "0").split(",")]
MOVES = 100
LINKS = [
    "compare?organisms=afu,bsu,eco,mja,sau,stm&tries=2&right=none&root=eco&seed=2",
    "ancestors?organisms=bsu,eco,hin,mja,sau,syn&tries=2&rdl.stage3=off&colour=class",
]


@pytest.mark.parametrize("seed", SEEDS)
def test_no_move_changes_another_setting_or_loses_a_dataset(seed, visit, genomes, tmp_path):
    def make_genomes(batch):
        (folder := tmp_path / f"batch{batch}").mkdir()
        for name, file in genomes.items():
            shutil.copy(file, folder / f"{name}{batch}.txt")
        return shutil.make_archive(folder, "zip", folder)

    wanderer = Wanderer(visit(LINKS[0]), random.Random(seed), LINKS, make_genomes)
    # The rare moves, so that every seed makes each of them.
    planned = {20: "upload", 21: "go_back", 45: "use_the_other_tab", 60: "follow_a_link"}
    planned |= {70: "upload", 85: "reload"}
    try:
        for number in range(MOVES):
            if number in planned:
                wanderer.make(getattr(wanderer, planned[number]))
            else:
                wanderer.move()
    except Exception as error:
        wanderer.page.screenshot(path=tmp_path / "last.png")
        error.add_note(f"At {wanderer.page.url} (see {tmp_path / 'last.png'}), after:")
        error.add_note("\n".join(wanderer.moves[-15:]) + f"\nMove {len(wanderer.moves)}")
        raise
