import sys

import numpy as np
import pandas as pd

from benchmarks import accuracy, samples
from metaphylo.model.dataset import Organism
from metaphylo.model.taxonomy import Taxon
from tests.trees.plain import parsed


def test_reduced_genomes_are_wrongly_together_only_across_phyla():
    def organism(id_, phylum, genus):
        return Organism(id_, id_, "", (Taxon("Bacteria"), Taxon(phylum, "phylum"), Taxon(genus)))

    organisms = [
        organism("a", "P", "Buchnera"),
        organism("b", "P", "Candidatus Riesia"),
        organism("c", "T", "Spiroplasma"),
        organism("d", "T", "Spiroplasma"),
        organism("x", "P", "Escherichia"),
        organism("y", "T", "Acholeplasma"),
    ]
    for text, share in [("((a,b),x,(y,(c,d)));", 0), ("(a,b,(c,(x,(y,d))));", 0.75)]:
        assert samples.wrongly_together(parsed(text), organisms) == share


def test_the_interval_is_students():
    assert accuracy.interval([1, 2, 3]) == "2.000 ± 2.484"


def test_samples_have_one_organism_a_species_and_lose_what_they_should(kegg2018, shared_data):
    sample = samples.at_random(kegg2018, 100, np.random.default_rng(0))
    assert len({organism.lineage[-1] for organism in sample.organisms}) == 100
    path = shared_data / "kegg-2018" / "enzymes.tsv.gz"
    before, after = (
        table["ec"].str.split().str.len()
        for table in (pd.read_csv(path, sep="\t"), samples.incomplete(path))
    )
    assert 0.59 < (after / before).min() < 0.62
    assert (after / before).max() == 1


def test_the_table_has_the_baseline_and_the_peer(shared_data, program, monkeypatch, capsys):
    program(accuracy.IQTREE)
    monkeypatch.setitem(accuracy.ROWS, "atlas-12", accuracy.Row("Small", "atlas", 12, 2))
    flags = "--tables recovery --rows atlas-12 --methods weighted baseline iqtree2 --seed 1"
    places = "--data", str(shared_data)
    monkeypatch.setattr(sys, "argv", ["accuracy", *flags.split(), *places])
    accuracy.main()
    header, _, row = capsys.readouterr().out.strip().splitlines()
    assert header == "| Clade recovery | Samples | Weighted | Same characters | IQ-TREE 2 |"
    assert row.count("±") == 3
