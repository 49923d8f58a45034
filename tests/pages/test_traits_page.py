from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import metaphylo
from pages.parts.frame import selection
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
    assert words in opened("traits", {}).error[0].value


def test_a_number_is_tested_against_modules(monkeypatch):
    dataset = example(40)
    sizes = map(str, dataset.count(dataset.catalogue.reactions))
    dataset = replace(dataset, metadata={"Size": dict(zip(dataset.ids, sizes, strict=True))})
    monkeypatch.setattr(selection, "chosen", lambda: dataset)
    app = opened("traits", {"trait_of": "modules"})
    assert not app.error
    assert "Their mean" in app.dataframe[0].value
