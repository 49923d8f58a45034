import re
from dataclasses import replace

import pytest

import metaphylo
from metaphylo.api.reporting import reported
from pages.parts.frame import selection, show
from tests.builders import random_dataset
from tests.pages.test_settings import opened

EIGHT = random_dataset(3)
PLAIN = metaphylo.from_graphs({id_: metaphylo.compound_graph(EIGHT, id_) for id_ in EIGHT.ids})


@pytest.mark.parametrize(
    ("dataset", "settings", "message"),
    [
        (EIGHT, {"organisms": ""}, "No organism"),
        (EIGHT, {"organisms": "o00"}, "at least three"),
        (EIGHT, {"organisms": "o00,o01"}, "at least three"),
        (PLAIN, {}, "plain networks"),
        (EIGHT, {"organisms": "o00,o01,o02"}, ""),
        (EIGHT.with_steps(EIGHT.has_step()[[0] * 8]), {}, ""),
        (EIGHT, {"zoom": "o00,o04", "node": "o01", "about": "state", "tree": "rdl"}, ""),
        (EIGHT, {"trace": "R000", "shape": "circular", "outgroup": "o03"}, ""),
        (EIGHT, {"trace": "nothing like it", "zoom": "o00"}, ""),
    ],
)
def test_small_and_odd_selections(monkeypatch, dataset, settings, message):
    monkeypatch.setattr(selection, "built_in", lambda: dataset)
    app = opened("ancestors", settings)
    errors = [each.value for each in app.error]
    if message:
        assert message in errors[0]
    else:
        assert not errors
        assert app.subheader[-1].value.startswith("Never changed")


def test_an_ancestor_joins_the_selection():
    app = opened("ancestors", {"organisms": "eco,stm,bsu,sau,mja", "node": "eco,stm"})
    next(each for each in app.button if each.label == "Add to the selection").click().run()
    assert not app.error
    assert any("6 organisms" in each.value for each in app.markdown)
    assert any("Inferred ancestors are no evidence" in each.value for each in app.caption)


FAMILIAR = {"organisms": "eco,stm,bsu,sau,mja,mac,afu,syn,ana"}


def text_of(app):
    parts = (*app.subheader, *app.markdown, *app.caption)
    return " ".join(each.value for each in parts).replace("\\", "").replace("\u2060", "")


def press(app, label):
    return next(each for each in app.button if each.label == label).click().run()


def test_functions_come_first_and_estimates_are_marked():
    app = opened("ancestors", FAMILIAR | {"node": "syn,ana"})
    assert app.query_params["of"] in ("functions", ["functions"])
    assert re.search(r"Gained: \d+ functions? ≈", text_of(app))
    assert "≈ Estimated from reactions" in text_of(app)


def test_a_click_during_a_search_tells_of_that_clade_and_leads_on():
    app = opened("ancestors", FAMILIAR | {"trace": "methanogenesis", "node": "syn,ana"})
    assert "Found in **2 of 9**" in text_of(app)
    assert "found in 0 of its 2 descendants" in text_of(app)
    assert "Found in **0 of 2**" in text_of(press(app, "Show only this clade"))
    assert "Ancestor of Cyano" in text_of(press(app, "All changes here"))


def test_downloads_keep_to_the_clade_and_are_named_after_the_search(monkeypatch):
    files = {}
    monkeypatch.setattr(show, "download", lambda _, name, make: files.update({name: make}))
    opened("ancestors", FAMILIAR | {"trace": "GAL1", "zoom": "eco,stm", "node": "mja"})
    stem = "ancestors-galactokinase-R01092-in-Enterobacteriaceae"
    branches, _ = reported(files[f"{stem}-branches.tsv"])
    assert set(branches.index) == {"Enterobacteriaceae", "eco", "stm"}
    assert "mja" not in reported(files[f"{stem}.nwk"])[0]


def test_unknown_heatmap_ids_are_named():
    app = opened("ancestors", FAMILIAR | {"heatmap": "modules", "heatmap_ids": "M00001, M99999"})
    assert any("M99999" in each.value for each in app.warning)


def test_an_outgroup_may_be_only_in_the_tree(monkeypatch):
    tree = "(far:3,((o00:9,o01:1):1,(o02:1,o03:1):1):1,((o04:1,o05:1):1,(o06:1,o07:1):1):1);"
    monkeypatch.setattr(selection, "built_in", lambda: replace(EIGHT, reference=tree))
    assert "root is on the branch to far" in text_of(opened("ancestors", {"outgroup": "far"}))
