"""Follows the tutorials, and checks each result that they state."""

import re

import pandas as pd
from Bio import Phylo

from tests.manual import ROOT, download, follow


def table(name):
    return pd.read_csv(name, sep="\t", index_col=0)


def test_from_genomes_to_a_finding_and_a_prediction(cli, shared_data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = ROOT / "docs" / "tutorials" / "own-genomes.md"
    download(page, shared_data)
    said = follow(page, cli)

    functions = table("functions.tsv")
    physiology = pd.read_csv("labels.csv", index_col=0)["physiology"]
    assert len(functions) == 272
    assert physiology[functions["methanogenesis"] == 1].tolist() == ["Anaerobe"] * 9

    assert int(re.search(r"(\d+) independent origins", said)[1]) > 10
    assert "The tree is the taxonomy" in said
    findings = table("findings.tsv")
    assert findings.index[0] == "oxygen-respiration"
    told = findings.loc[["oxygen-respiration", "superoxide-reductase"]]
    counts = told[["present_with", "known_with", "present_without", "known_without"]]
    assert counts.to_numpy().tolist() == [[13, 121, 122, 151], [66, 121, 3, 151]]
    assert told["q"].max() < 0.01
    assert "strongest findings" in said

    accuracies = re.search(r"balanced accuracy is .*", said)[0]
    model, chance, relative = map(float, re.findall(r"\d\.\d+", accuracies))
    assert (round(model, 1), chance) == (0.9, 0.5)
    assert relative < 0.8
    lineages = pd.read_csv("names.csv.gz", index_col=0)["gtdb_taxonomy"]
    archaea = table("predicted.tsv").loc[lineages.index]
    assert (len(archaea), archaea["value"].count()) == (1002, 0)

    def predicted(taxon):
        return archaea.loc[lineages.str.contains(f"{taxon};"), "predicted"].tolist()

    assert set(predicted("c__Methanobacteria")) == set(predicted("c__Methanococci")) == {1}
    assert set(predicted("o__Halobacteriales")) == {0}
    assert predicted("c__Thorarchaeia") == [1] * 10


def test_the_two_papers(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    follow(ROOT / "docs" / "tutorials" / "papers.md", cli)
    tree = Phylo.read("mmal.nwk", "newick")
    assert tree.common_ancestor("afu", "mja").count_terminals() == 2
    assert tree.common_ancestor("mge", "mpn").count_terminals() == 2
    assert table("scores.tsv")["clade_recovery"].tolist() == [3 / 4, 3 / 4]

    kept = table("errors.tsv").groupby(["rate", "method"])["shared_splits"].mean()
    assert kept[0.02].between(0.6, 0.73).all()
    assert kept[0.2, "rdl"] > kept[0.2, "mmal"]

    regions = table("conserved.tsv").loc[["C00214", "C00364", "C00363", "C00459"], "region"]
    assert (regions.notna().all(), regions.nunique()) == (True, 1)
