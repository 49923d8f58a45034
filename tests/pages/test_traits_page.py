from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import metaphylo
from pages.parts.frame import selection, show
from tests.pages.test_settings import opened


def example(count):
    dataset = metaphylo.load(preset="traits")
    return dataset.select(dataset.ids[:count])


def identical():
    dataset = example(95)
    return dataset.with_steps(np.tile(dataset.has_step()[0], (len(dataset), 1)))


def networks():
    dataset = metaphylo.from_graphs(
        {f"n{n}": nx.path_graph(list("abcdefghijklmn"[: n + 2])) for n in range(12)}
    )
    return replace(dataset, metadata={"x": {id_: str(n % 2) for n, id_ in enumerate(dataset.ids)}})


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: example(1), "nothing to compare"),
        (lambda: example(3), "nothing to compare"),
        (identical, "nothing to test"),
        (networks, "plain networks"),
    ],
)
def test_what_cannot_be_tested_gets_a_message(monkeypatch, make, words):
    dataset = make()
    monkeypatch.setattr(selection, "chosen", lambda: dataset)
    assert words in opened("traits", {"trait_of": "reactions"}).error[0].value


def test_a_number_lists_its_findings_with_their_means(monkeypatch):
    dataset = example(95)
    has = metaphylo.table(dataset, "reactions")
    gene = has[has.columns[has.mean().between(0.4, 0.6)][0]]
    cells = (gene * 5 + np.random.default_rng(0).normal(size=95)).astype(str).to_dict()
    dataset = replace(
        dataset, metadata={"Rate": cells, "Depth, m": dict(zip(cells, "123" * 40, strict=False))}
    )
    monkeypatch.setattr(selection, "chosen", lambda: dataset)
    app = opened("traits", {"trait": "Rate", "trait_of": "reactions", "covariates": "Depth%2C m"})
    assert not app.error
    assert {"Their mean", "q", "p ≤ 0.05"} <= {*app.dataframe[0].value}
    assert any("allows for Depth" in each.value for each in app.caption)


def test_the_example_opens_on_functions_and_shows_their_steps():
    app = opened("traits", {"trait": "Nitrogen fixer", "finding": "nitrogen-fixation"})
    assert app.dataframe[0].value["Evidence"].iloc[0] == "estimated from reactions"
    assert "Key step" in app.table[0].value


def test_without_a_finding_none_is_listed(monkeypatch):
    dataset = example(40)
    dataset = replace(dataset, metadata={"x": dict(zip(dataset.ids, "01" * 20, strict=True))})
    monkeypatch.setattr(selection, "chosen", lambda: dataset)
    app = opened("traits", {})
    assert "go with this trait more than" in app.info[0].value
    assert not app.dataframe


def test_a_cell_begins_like_a_message_and_holds_the_whole_list():
    assert show.cell("abcd", 2) == "a, b and 2 more: c, d"
    assert show.cell("ab", 2) == "a, b"
