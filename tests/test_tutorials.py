"""Follows the tutorials, and checks each result that they state."""

import pandas as pd
from Bio import Phylo

from tests.manual import ROOT, clone_study, follow


def table(name):
    return pd.read_csv(name, sep="\t", index_col=0)


def test_from_genomes_to_a_figure(cli, shared_data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    clone_study(shared_data)
    said = follow(ROOT / "docs" / "tutorials" / "own-genomes.md", cli)
    assert "no tip for 6 of the 45" in said
    assert table("leucine.tsv").loc["M00432", ["aApi_AU", "Ars. A. craccivora"]].tolist() == [1, 0]

    traits = table(shared_data / "arsenophonus" / "annotation_table.txt")
    vertical = set(traits.loc[traits["mode"] == "vertical", "name"].str.replace(" ", ""))
    most = table("branches.tsv").nlargest(5, "losses")
    assert set(",".join(most["tips"]).replace(" ", "").split(",")) <= vertical
    assert most["losses"].min() > 400

    assert table("vertical.tsv")["p"].min() > 0.05
    assert "3 independent origins" in said
    assert table("nitrogen.tsv").index[0] == "M00175"
    assert table("nitrogen.tsv")["p"].iloc[0] < 0.01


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
