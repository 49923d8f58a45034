"""Streamlit's widgets, each tied to one setting of the link."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import streamlit as st

from metaphylo.errors import InputError
from metaphylo.io.files import File
from pages.parts.frame import link, show
from pages.parts.server import hosting

T = TypeVar("T")
Number = TypeVar("Number", int, float)
_KEY_PREFIX = "set-"


def choice(
    name: str,
    label: str,
    options: Mapping[str, str],
    default: str | None = None,
    widget: Callable[..., Any] = st.selectbox,
    **more: Any,
) -> str:
    """One of the keys of ``options``, by default the first. Their values are what is shown."""
    keys = {key: key for key in options}
    value = link.read(name, default if default in keys else next(iter(keys)), keys.__getitem__)
    widget(label, list(options), format_func=options.__getitem__, **tied(name, value), **more)
    return value


def segments(name: str, label: str, options: Mapping[str, str], **more: Any) -> str:
    """`choice` as a row of buttons. Their labels are Markdown, so never users' text."""
    return choice(
        name, label, options, widget=st.segmented_control, required=True, wrap=True, **more
    )


def several(name: str, label: str, options: Mapping[str, str], **more: Any) -> list[str]:
    keys = {key: key for key in options}
    values = link.read(name, "", lambda text: [keys[key] for key in text.split(",") if key])
    more |= tied(name, values, ",".join)
    st.multiselect(label, list(options), format_func=options.__getitem__, **more)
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
    widget(label, low, high, **tied(name, value, lambda new: str(round(new, 9))), **more)
    return value


def switch(name: str, label: str, default: bool, **more: Any) -> bool:
    value = link.read(name, _on_or_off(default), {"on": True, "off": False}.__getitem__)
    st.toggle(label, **tied(name, value, _on_or_off), **more)
    return value


def text(name: str, label: str, **more: Any) -> str:
    value = link.read(name, "", lambda given: given[:200])
    st.text_input(label, max_chars=200, **tied(name, value), **more)
    return value


def tabs(name: str, titles: Mapping[str, str]) -> tuple[str, Any]:
    """The open tab's key and its container. Only that tab need be computed."""
    keys = {title: key for key, title in titles.items()}
    title = link.read(name, next(iter(titles)), titles.__getitem__)
    containers = st.tabs(list(keys), **tied(name, title, keys.__getitem__))
    return keys[title], containers[list(keys).index(title)]


def upload(
    name: str,
    label: str,
    parse: Callable[[File], T],
    check: Callable[[File], object] | None = None,
    **more: Any,
) -> T | None:
    """What ``parse`` makes of an uploaded file. One that it, or ``check``, refuses is not taken."""
    if link.has(name):
        st.button(f"Remove: {label}", icon=":material/delete:", on_click=link.drop, args=[name])
        return link.attachment(name, lambda content: parse(File.of(label, content)))
    largest = hosting.largest_upload_mb()
    if file := st.file_uploader(label, key=f"upload {name}", max_upload_size=largest, **more):
        with show.messages():
            (check or parse)(File.of(file.name, file.getvalue()))
            link.attach(name, file.getvalue())
            st.rerun()
    return None


def forget_unless_on(page: str) -> None:
    """A widget on another page is a new one, and would not show the value that its key holds."""
    if st.session_state.get("page") != page:
        for key in [key for key in st.session_state if str(key).startswith(_KEY_PREFIX)]:
            del st.session_state[key]
    st.session_state["page"] = page


def _on_or_off(value: bool) -> str:
    return "on" if value else "off"


def tied(name: str, value: object, to_text: Callable[[Any], str] = str) -> dict[str, Any]:
    """The arguments that make a widget show ``value`` and report its changes to the link."""
    key = f"{_KEY_PREFIX}{name}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def changed() -> None:
        if (new := st.session_state[key]) is not None:
            link.put(**{name: to_text(new)})

    return {"key": key, "on_change": changed}
