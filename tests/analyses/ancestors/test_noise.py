"""Drafts, strays and patchy genes are recognised and named for what they are."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.ancestors_accuracy import Condition, simulate
from metaphylo import memory
from metaphylo.analyses.ancestors import fitting, tables
from metaphylo.analyses.ancestors.history import fitted_completeness, history
from metaphylo.analyses.ancestors.quality import UNIVERSAL_KOS
from metaphylo.api.backbone import backbone_of
from metaphylo.trees.formats import write_tree
from metaphylo.trees.tree import Tree
from tests.builders import ko_dataset

TIPS = [f"g{number:02}" for number in range(32)]
ODD = TIPS[5]


def balanced():
    parents, labels, tips = [], [], iter(TIPS)

    def grow(parent, depth):
        node = len(parents)
        parents.append(parent)
        labels.append("" if depth else next(tips))
        for _ in range(2 * bool(depth)):
            grow(node, depth - 1)

    grow(-1, 5)
    return Tree.of(parents, [1] * len(parents), labels)


@pytest.fixture(scope="module")
def genes():
    """Of each genome: a core, the universal genes, and others that evolve."""
    shown = simulate(balanced(), 500, Condition(), 0).shown
    core = {*UNIVERSAL_KOS, *(f"K2{number:04}" for number in range(200))}
    return {
        id_: core | {f"K1{number:04}" for number in np.flatnonzero(row)}
        for id_, row in zip(balanced().tips, shown, strict=True)
    }


def traced(genes, **table):
    dataset = ko_dataset({id_: sorted(own) for id_, own in genes.items()})
    organisms = tuple(replace(each, **table) for each in dataset.organisms)
    tree = write_tree(balanced(), "newick")
    return history(backbone_of(replace(dataset, organisms=organisms, reference=tree)), "kos")


def half(genes):
    return set(np.random.default_rng(0).permutation(sorted(genes))[::2].tolist())


@pytest.mark.parametrize("table", [{}, {"completeness": 1}])
def test_a_draft_is_named_and_loses_little(genes, table):
    found = traced(genes | {ODD: half(genes[ODD])}, **table)
    listed = tables.genomes(found)
    assert listed.loc[ODD, "fitted_completeness"] == pytest.approx(50, abs=8)
    assert listed.index[listed["worse_than_table"]].tolist() == [ODD] * len(table)
    assert ODD in " ".join(found.warnings if table else found.notes)
    assert tables.branches(found).loc[ODD, "losses"] < 60
    assert fitted_completeness(found.backbone, "kos").argmin() == TIPS.index(ODD)


def test_a_genome_that_keeps_its_universal_genes_is_reduced(genes):
    found = traced(genes | {ODD: half(genes[ODD]) | set(UNIVERSAL_KOS)})
    assert tables.genomes(found).loc[ODD, "fitted_completeness"] > 90
    assert tables.branches(found).loc[ODD, "losses"] > 0.4 * len(genes[ODD])
    assert ODD not in " ".join(found.notes + found.warnings)


def test_a_patchy_gene_is_named_and_does_not_top_the_repeated_events(genes):
    found = traced(genes | {id_: genes[id_] - {"K20000"} for id_ in TIPS[::3]}, completeness=1)
    assert tables.characters(found).loc["K20000", "patchy"]
    assert tables.characters(found)["patchy"].sum() < 10
    assert "K20000" in " ".join(found.notes)
    assert "K20000" not in tables.repeated(found).index[:10]
    assert not found.warnings


def test_a_fit_that_is_cut_short_says_so(genes, monkeypatch):
    monkeypatch.setattr(fitting, "MOST_ROUNDS", 5)
    memory.clear()
    assert "not converged" in traced(genes).warnings[0]
    memory.clear()
