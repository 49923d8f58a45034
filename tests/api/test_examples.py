"""Runs the docstrings' examples, and checks what they print."""

import doctest
import importlib
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import metaphylo

PACKAGE = Path(metaphylo.__file__).parent
MODULES = sorted(
    ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for file in PACKAGE.rglob("*.py")
    if ">>> " in file.read_text(encoding="utf-8")
)


@pytest.mark.parametrize("name", MODULES)
def test_examples_print_what_they_say(name, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    if name.endswith("kegg"):
        request.getfixturevalue("stand_in_kegg")
    names = {"metaphylo": metaphylo, "np": np, "pd": pd, "nx": nx, "Path": Path}
    outcome = doctest.testmod(importlib.import_module(name), extraglobs=names)
    assert (outcome.failed, outcome.attempted > 0) == (0, True)


def test_every_public_function_has_an_example():
    public = {name: getattr(metaphylo, name) for name in metaphylo.__all__}
    functions = {name: each for name, each in public.items() if not isinstance(each, type)}
    assert [name for name, each in functions.items() if ">>>" not in each.__doc__] == []
