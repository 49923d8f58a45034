"""Runs Scoary 2, the peer of `metaphylo traits`, if ``scoary2`` is on the path."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import pandas as pd

import metaphylo
from metaphylo.model.dataset import Dataset

PROGRAM = shutil.which("scoary2")
AS_ADVISED = "--multiple-testing", "bonferroni:0.05", "--worst-cutoff", "0.05", "--n-permut", "100"
"""Its help advises ``worst_cutoff`` for several species, and against ``trait_wise_correction``."""
FINDING = "fisher_q <= 0.05 and empirical_p <= 0.05"


def write_inputs(dataset: Dataset, traits: pd.DataFrame, folder: Path) -> None:
    """``traits`` has a row for each organism, and 0, 1 or nothing in its cells."""
    metaphylo.table(dataset, "reactions").T.astype(int).to_csv(folder / "genes.csv")
    traits.to_csv(folder / "traits.csv", na_rep="NA")
    (folder / "tree.nwk").write_text(dataset.reference or "")


def run(folder: Path, *flags: str) -> dict[str, pd.DataFrame]:
    """Each trait's table, where it has one. Without flags, all is as by default."""
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "out")
        line = [str(PROGRAM), "genes.csv", "traits.csv", str(out), "--newicktree", "tree.nwk"]
        line += ["--random-state", "0", *flags]
        ran = subprocess.run(line, cwd=folder, capture_output=True, text=True, check=False)
        if ran.returncode:
            raise RuntimeError(ran.stderr)
        found = out.glob("traits/*/result.tsv")
        tables = {path.parent.name: pd.read_csv(path, sep="\t", index_col=0) for path in found}
    # A trait that it dropped on the way keeps an unfinished table.
    return {name: table for name, table in tables.items() if "empirical_p" in table}
