import io

import numpy as np
import pandas as pd
import pytest

import metaphylo
from metaphylo.analyses.modules import characters
from metaphylo.api import modules
from metaphylo.api.job import writer_of
from metaphylo.api.reporting import reported
from metaphylo.errors import InputError
from metaphylo.figures.module_heatmap import module_heatmap
from metaphylo.model.dataset import Dataset
from metaphylo.sources import atlas
from tests.builders import ko_dataset

GENES = {"K00368": ("nirK1", "nirK2"), "K04561": ("norB",), "K02950": ("rpsL",)}


@pytest.fixture(scope="module")
def mixed():
    own = ko_dataset({"=<b>x": GENES})
    return Dataset.merged([own, atlas.load().select(["eco", "mja", "sce"])])


@pytest.mark.parametrize("of", ["reactions", "kos", "enzymes", "modules"])
def test_the_text_holds_the_table(mixed, of):
    table = metaphylo.table(mixed, of)
    text = writer_of(metaphylo.table).write(table, "tsv")
    read = pd.read_csv(io.StringIO(text), sep="\t", index_col="organism")
    assert list(read.index) == ["'=<b>x", "eco", "mja", "sce"]
    assert list(read.columns) == list(table.columns)
    np.testing.assert_array_equal(read, table)
    assert "1.0\t" not in text


def test_what_cannot_be_known_is_empty_and_not_zero(mixed):
    kos, enzymes, reactions = (metaphylo.table(mixed, k) for k in ("kos", "enzymes", "reactions"))
    assert kos.loc["=<b>x"].to_dict() == dict.fromkeys(GENES, 1)
    assert enzymes.loc["=<b>x", "1.7.2.1"] == 1
    assert kos.loc["eco"].isna().all() and enzymes.loc["eco"].isna().all()
    methane = reactions["R04541"]
    assert (methane["mja"], methane["eco"]) == (1, 0) and np.isnan(methane["sce"])


def test_refusals_name_the_cause(mixed, monkeypatch):
    with pytest.raises(InputError, match=r"choose from .*reactions, kos, enzymes"):
        metaphylo.table(mixed, "genes")
    with pytest.raises(InputError, match="None of these organisms has a list of KOs"):
        metaphylo.table(mixed.select(["eco"]), "kos")
    with pytest.raises(InputError, match="Nothing is called 'xyzzy'"):
        metaphylo.modules(mixed, "xyzzy")
    with pytest.raises(InputError, match=r"fits several.*M00016"):
        metaphylo.module_steps(mixed, "lysine biosynthesis", "mja")
    monkeypatch.setattr(characters, "MAX_CELLS", 1000)
    with pytest.raises(InputError, match="Choose at most"):
        characters.characters(mixed, "reactions")


@pytest.mark.parametrize(
    ("search", "found", "other"),
    [
        ("Methanogens", "M00567", "M00174"),
        ("denitrifier", "M00529", "M00528"),
        ("sulphate reducer", "M00596", "M00595"),
        ("nitrogen fixer", "M00175", "M00165"),
        ("lysine", "M00016", "M00001"),
        ("k00399, R00024", "M00165", "M00001"),
    ],
)
def test_search(mixed, search, found, other):
    ids = metaphylo.modules(mixed, search).index
    assert found in ids and other not in ids


def test_the_first_view_names_the_ways_of_life():
    table = metaphylo.modules(metaphylo.load(preset="familiar"))
    complete = table.drop(columns=["name", "class"]) == 1
    assert len(table) == modules.SHOWN and table["class"].iloc[0].startswith("Energy")
    for module, holders in {"M00567": ["mac", "mja"], "M00529": ["pae"], "M00596": ["afu"]}.items():
        assert complete.columns[complete.loc[module]].tolist() == holders


def test_the_first_view_has_no_module_of_another_lineage():
    bacteria = metaphylo.load(organisms="eco,bsu,sco,syn,pae,mtu,dvu")
    names = metaphylo.modules(bacteria, top=200)["name"]
    assert not names.str.contains("CAM|C4|peroxisome|animals,|, fungi|eukaryotes").any()


def test_steps_name_genes_and_what_is_missing(mixed):
    steps = metaphylo.module_steps(mixed, "M00529", "=<b>x")
    assert steps["completeness"].tolist() == [0, 1, 0.5, 0]
    assert steps["found"].tolist() == ["", "K00368 ×2", "K04561", ""]
    assert steps["genes"].tolist() == ["", "nirK1, nirK2", "norB", ""]
    assert steps["missing"].tolist() == ["K02567, K02568", "", "K02305", "K00376"]
    assert characters.genes_behind(mixed, "=<b>x", "R00783") == ("nirK1", "nirK2")


def test_the_steps_of_every_module_add_up_to_its_value(mixed):
    values = metaphylo.table(mixed, "modules").loc["eco"].dropna()
    for module, value in values.iloc[::7].items():
        steps = metaphylo.module_steps(mixed, module, "eco")
        assert steps["completeness"].mean() == pytest.approx(value, abs=1e-3)


def test_the_heatmap_marks_estimates_and_keeps_names_text(mixed):
    found = reported(metaphylo.modules, mixed, "denitrification")[1].details
    figure = module_heatmap(mixed, found, range(4), 950)
    assert "<b>" not in figure and "=&lt;b&gt;x" in figure
    assert "≈ E. coli" in figure and "with 25% of its steps, estimated from reactions" in figure
    assert figure.count("data-node") == 4 and "Not known" in figure
