"""Streamlit's widgets, each tied to one setting of the link."""

from collections.abc import Callable, Mapping
from copy import copy
from itertools import count
from typing import Any, NamedTuple, TypeVar

import streamlit as st

from metaphylo import InputError
from pages.parts.frame import link

Number = TypeVar("Number", int, float)
_serials = count()


class _Control(NamedTuple):
    key: str
    first: Any
    """The value that it began with."""
    options: object


def choice(
    name: str,
    label: str,
    options: Mapping[str, str],
    default: str | None = None,
    **more: Any,
) -> str:
    """One of the keys of ``options``, by default the first. Their values are what is shown."""
    value = _one_of(name, options, default)
    more |= tied(name, value, options=options)
    st.selectbox(label, list(options), list(options).index(value), options.__getitem__, **more)
    return value


def segments(
    name: str, label: str, options: Mapping[str, str], default: str | None = None, **more: Any
) -> str:
    """`choice` as a row of buttons. Their labels are Markdown, so never users' text."""
    value = _one_of(name, options, default)
    more |= tied(name, value, options=options) | {"required": True, "wrap": True}
    st.segmented_control(
        label, list(options), default=value, format_func=options.__getitem__, **more
    )
    return value


def several(name: str, label: str, options: Mapping[str, str], **more: Any) -> list[str]:
    keys = {key: key for key in options}
    values = link.read(name, "", lambda text: [keys[key] for key in text.split(",") if key])
    more |= tied(name, values, ",".join, options)
    st.multiselect(label, list(options), values, options.__getitem__, **more)
    return values


def number(
    name: str,
    label: str,
    low: Number,
    high: Number,
    default: Number,
    widget: Callable[..., Any] = st.slider,
    **more: Any,
) -> Number:
    def parse(text: str) -> Number:
        if not low <= (value := type(default)(text)) <= high:
            raise InputError(f"it must lie between {low} and {high}")
        return value

    value = link.read(name, str(default), parse)
    widget(label, low, high, value, **tied(name, value, lambda new: str(round(new, 9))), **more)
    return value


def switch(name: str, label: str, default: bool, **more: Any) -> bool:
    value = link.read(name, _on_or_off(default), {"on": True, "off": False}.__getitem__)
    st.toggle(label, value, **tied(name, value, _on_or_off), **more)
    return value


def text(name: str, label: str, **more: Any) -> str:
    value = link.read(name, "", lambda given: given[:200])
    st.text_input(label, value, max_chars=200, **tied(name, value), **more)
    return value


def tabs(name: str, titles: Mapping[str, str]) -> tuple[str, Any]:
    """The open tab's key and its container. Only that tab need be computed."""
    keys = {title: key for key, title in titles.items()}
    title = link.read(name, next(iter(titles)), titles.__getitem__)
    more = tied(name, title, keys.__getitem__, titles)
    # Tabs with another default are other tabs, and would lose the keyboard's focus.
    containers = st.tabs(list(keys), default=_controls()[name].first, **more)
    return keys[title], containers[list(keys).index(title)]


def forget_unless_on(page: str) -> None:
    """The widgets of another page are new ones."""
    if st.session_state.get("page") != page:
        _controls().clear()
    st.session_state["page"] = page


def tied(
    name: str, value: object, to_text: Callable[[Any], str] = str, options: object = None
) -> dict[str, Any]:
    """The arguments that make a widget report its changes. Give it ``value`` as its default.

    A widget in a closed menu hears nothing from the server, and later reports its default or its
    old value as the visitor's choice. So no widget is ever told a value: when its setting or its
    ``options`` change by other means, a new widget takes its place.
    """
    control = _controls().get(name)
    held = st.session_state.get(control.key) if control and control.options == options else None
    if held is None or to_text(held) != to_text(value):
        _controls()[name] = _Control(f"set-{name}-{next(_serials)}", value, copy(options))
    key = _controls()[name].key

    def changed() -> None:
        if (new := st.session_state[key]) is not None:
            link.put(**{name: to_text(new)})

    return {"key": key, "on_change": changed}


def _controls() -> dict[str, _Control]:
    return st.session_state.setdefault("controls", {})


def _one_of(name: str, options: Mapping[str, str], default: str | None) -> str:
    keys = {key: key for key in options}
    return link.read(name, default if default in keys else next(iter(keys)), keys.__getitem__)


def _on_or_off(value: bool) -> str:
    return "on" if value else "off"
