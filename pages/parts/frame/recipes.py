"""The methods' settings."""

from typing import Any

import streamlit as st

from metaphylo import Dataset
from metaphylo.api.arguments import MAX_SEED, METHODS, Recipe, available_builders
from pages.parts.frame import link, selection, widgets

OWN_BUILDER = "own"
_SEED_HELP = "Fixes every random choice, so that the same seed gives the same result."


def header() -> tuple[Dataset, dict[str, Recipe]]:
    """The line under a page's title: the selected organisms, and the methods' settings."""
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container():
            dataset = selection.for_analysis()
        return dataset, settings()


def one_of(recipes: list[Recipe], name: str, default: str = "weighted") -> Recipe:
    """Buttons that choose a method."""
    by_name = {recipe.method.name: recipe for recipe in recipes}
    titles = {key: recipe.method.title for key, recipe in by_name.items()}
    return by_name[widgets.segments(name, "Method", titles, default)]


def settings() -> dict[str, Recipe]:
    """A button that opens every method's parameters. Gives the recipes by method name."""
    with st.popover("Parameters", icon=":material/tune:"):
        builders = {OWN_BUILDER: "Each method's own", **available_builders()}
        builder = widgets.choice(
            "builder", "Tree builder", builders, help="The papers' methods use neighbour joining."
        )
        seed = widgets.number("seed", "Seed", 0, MAX_SEED, 0, st.number_input, help=_SEED_HELP)
        chosen = {}
        for name, method in METHODS.items():
            if method.options:
                st.markdown(f"**{method.title}**")
            options = chosen[name] = {each.name: _option(name, each) for each in method.options}
            if method.published:
                st.button(
                    f"Use the {method.title} paper's settings",
                    disabled=options.items() >= method.published.items(),
                    on_click=link.put,
                    kwargs={f"{name}.{key}": str(value) for key, value in method.published.items()},
                )
    given = None if builder == OWN_BUILDER else builder
    return {name: Recipe.of(name, options, given, seed) for name, options in chosen.items()}


def is_parameter(setting: str) -> bool:
    """Whether it is one of `settings`, which hold for any organisms."""
    return setting.partition(".")[0] in ("builder", "seed", *METHODS)


def _option(method: str, option: Any) -> bool | float:
    name = f"{method}.{option.name}"
    if isinstance(option.default, bool):
        return widgets.switch(name, option.title, option.default, help=option.help)
    return widgets.number(
        name, option.title, option.least, 1.0, option.default, step=0.05, help=option.help
    )
