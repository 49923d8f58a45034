"""Each method's similarity to the reference, as a row of figures."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import streamlit as st

import metaphylo
from metaphylo import Dataset, InputError
from metaphylo.api import compiling
from metaphylo.api.arguments import Recipe
from metaphylo.api.labels import has_own_tree
from metaphylo.api.reporting import reported
from pages.parts.frame import link, show, tree_view


@contextmanager
def headline(
    dataset: Dataset, recipes: dict[str, Recipe], shown: Iterable[str | None] | None = None
) -> Iterator[dict[str, Recipe]]:
    """Gives the methods that are not known to fail, and says why the others have no tree.

    ``shown`` names the trees that the block draws, with None for the first that can be built.
    The other methods are scored after the block, so that nobody waits for them.
    """
    # The same places on every run: if what follows moved, its open menus would close.
    figures, remarks, first = st.empty(), st.container(), st.empty()
    key = dataset.digest, *recipes.values()
    waiting = "Building the trees…"
    if compiling.is_running():
        waiting += " The first run after installing also compiles the methods."
    with remarks.spinner(waiting):
        is_scored = shown is None or st.session_state.get("scored") == key
        tried = list(recipes) if is_scored else _tried(dataset, recipes, list(shown or ()), first)
        scores, said = reported(
            metaphylo.compare, dataset, [recipes[name] for name in recipes if name in tried]
        )
    later = [name for name in recipes if name not in tried]
    _draw(figures, dataset, recipes, scores, later)
    with remarks:
        show.report(said)
        if offer := re.search(r"share=([\d.]+) to use", " ".join(said.warnings)):
            settings = {"mmal.share": offer[1]}
            st.button("Let MMAL use rarer pathways", on_click=link.put, kwargs=settings)
    yield {name: r for name, r in recipes.items() if name in (*scores.index, *later)}
    if later:
        link.publish()
        scores, said = reported(metaphylo.compare, dataset, list(recipes.values()))
        _draw(figures, dataset, recipes, scores, [])
        with remarks:
            show.report(said)
    st.session_state["scored"] = key


def _tried(
    dataset: Dataset, recipes: dict[str, Recipe], shown: list[str | None], first: Any
) -> list[str]:
    """Builds the trees to show. Gives their methods, and those that failed on the way.

    While the others compile, the first tree stands alone in the place ``first``.
    """
    named = [name for name in shown if name in recipes]
    tried, lacking = [], max(1, len(named) + shown.count(None))
    for name in dict.fromkeys([*named, *recipes]):
        if lacking:
            tried.append(name)
            compiling.wait_for(name)
            with suppress(InputError):
                metaphylo.figure(dataset, recipes[name], format="newick")
                if (lacking := lacking - 1) and compiling.is_running():
                    with first:
                        alone = metaphylo.figure(dataset, recipes[name], width=tree_view.width())
                        tree_view.show(alone, "first tree")
    first.empty()
    return tried


def _draw(
    place: Any, dataset: Dataset, recipes: dict[str, Recipe], table: Any, later: list[str]
) -> None:
    whose = "reference" if has_own_tree(dataset) else "taxonomy"
    scored = table.dropna()
    with place.container(horizontal=True, key="scoreboard" + "-so-far" * bool(later)):
        for name, recipe in recipes.items():
            label, about = f"**{recipe.method.title}**: {whose} clades found", recipe.method.summary
            if name in scored.index:
                row = scored.loc[name]
                about += f" A tree with shuffled tips would find {row['shuffled']:.0%}."
                value = f"{row['clade_recovery']:.0%}"
            elif name in later and len(scored):
                value = "…"
            else:
                continue
            st.metric(label, value, help=about, border=True)
