import pytest

import metaphylo
from pages.parts.frame import selection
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
