"""A visitor's settings, which are the page's address.

Streamlit's own binding leaves defaults out and stores labels, so its links would change their
meaning with a release. Here every setting that a page reads is written out, as a stable value.
Very long values, and the data of a shared link, are attachments: the address holds their hash.
"""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

import streamlit as st

from metaphylo import InputError

T = TypeVar("T")
ATTACHED = "~"
LONGEST_VALUE = 1500
"""Longer addresses break in mail programs and proxies."""
SELECTION = ("data", "organisms")
_FORMER_VALUES = {("left", "newick"): "reference", ("right", "newick"): "reference"}
"""In the links and analysis files of version 0.1."""


class LinkError(InputError):
    """Settings of the address that cannot be followed. The visitor may drop them."""

    def __init__(self, message: str, *names: str) -> None:
        super().__init__(message)
        self.names = names


@dataclass
class _State:
    values: dict[str, str] = field(default_factory=dict)
    attachments: dict[str, bytes] = field(default_factory=dict)
    """By hash."""
    unsaved: set[str] = field(default_factory=set)
    """The attachments that the visitor has made, until they are stored."""
    unchecked: set[str] = field(default_factory=set)
    """The settings that came from outside, until a page has opened with them."""
    suits: dict[str, list[str | None]] = field(default_factory=dict)
    """The selection under which each setting was last accepted."""
    written: dict[str, str] = field(default_factory=dict)
    """The address as Streamlit knows it."""
    in_place: dict[str, str] = field(default_factory=dict)
    """What the browser has since written into it."""
    changed: bool = False
    """Whether the settings are newer than the address."""

    @property
    def selection(self) -> list[str | None]:
        return [self.values.get(name) for name in SELECTION]


def _state() -> _State:
    return st.session_state.setdefault("link", _State())


def follow() -> None:
    """Take up the browser's address if it is news: a link, another page, or the Back button."""
    is_first, state, given = "link" not in st.session_state, _state(), st.query_params.to_dict()
    if given != state.written:
        state.written, state.in_place = given, {}
        if given and not state.changed:
            unchecked = state.unchecked
            restore(given)
            if not is_first:  # only a visit's first address comes from outside
                state.unchecked &= unchecked
    state.changed = False


def publish() -> None:
    """Show the settings in the address bar, and forget the attachments that none names."""
    state = _state()
    state.attachments, state.changed = attachments(), False
    if not any(map(is_attached, state.values)):
        state.values.pop("shared", None)
    if state.values != state.written | state.in_place:
        state.written, state.in_place = address(), {}
        st.query_params.from_dict(state.written)


def accept() -> None:
    """The link has opened. From now on, a setting that does not fit gives way to its default."""
    state = _state()
    state.suits |= dict.fromkeys(state.unchecked, state.selection)
    state.unchecked.clear()


def address() -> dict[str, str]:
    return dict(_state().values)


def applies(name: str) -> bool:
    """False for a setting that was made for other organisms, and may name them."""
    state = _state()
    return name in SELECTION or state.suits.get(name) == state.selection


def attachments() -> dict[str, bytes]:
    state = _state()
    return {key: state.attachments[key] for key in state.attachments.keys() & state.values.values()}


def lacking() -> dict[str, str]:
    """The settings whose attachment is not here, with its hash."""
    state = _state()
    return {k: v for k, v in state.values.items() if is_attached(k) and v not in state.attachments}


def restore(values: dict[str, str]) -> None:
    """Replace all settings by those of a link or an analysis file."""
    state = _state()
    state.values = {name: _FORMER_VALUES.get((name, v), v) for name, v in values.items()}
    state.unchecked = set(values)
    state.changed = True


def supply(contents: Iterable[bytes]) -> None:
    """Bring in stored attachments."""
    _state().attachments |= {key_of(content): content for content in contents}


def adopt() -> None:
    """The attachments of a shared link or an analysis file are now the visitor's to keep."""
    _state().unsaved |= attachments().keys()
    drop("shared")


def take_unsaved() -> dict[str, bytes]:
    unsaved, _state().unsaved = _state().unsaved, set()
    return {key: content for key, content in attachments().items() if key in unsaved}


def key_of(content: bytes) -> str:
    return ATTACHED + hashlib.sha256(content).hexdigest()[:16]


def has(name: str) -> bool:
    return name in _state().values


def is_attached(name: str) -> bool:
    return _state().values.get(name, "").startswith(ATTACHED)


def text_of(name: str) -> str:
    """A setting as it stands, unchecked."""
    value = _state().values.get(name, "")
    return _state().attachments[value].decode(errors="replace") if is_attached(name) else value


def read(name: str, default: str, parse: Callable[[str], T]) -> T:
    """A setting's value. ``parse`` raises `ValueError` or `LookupError` on one that does not fit.

    From a link, that is an error. A value that the visitor chose here, and that a later change
    has outdated, gives way to the default.
    """
    state = _state()
    if not has(name) and default:
        _set(name, default)
    text = text_of(name)
    try:
        value = parse(text)
    except (ValueError, LookupError) as error:
        if name in state.unchecked:
            why = f": {error}" if isinstance(error, InputError) else ""
            raise LinkError(
                f"The link sets {name} to {text[:60]!r}, which cannot be used here{why}", name
            ) from error
        _set(name, default)
        value = parse(default)
    state.unchecked.discard(name)
    state.suits[name] = state.selection
    return value


def put(**values: str) -> None:
    """Change settings from a callback, or before `st.rerun`."""
    for name, value in values.items():
        _set(name, value)
    _state().changed = True


def put_in_place(**values: str) -> None:
    """`put` for what the browser has written into its address itself, to spare its history."""
    put(**values)
    _state().in_place |= values


def drop(*names: str) -> None:
    """Back to the defaults."""
    state = _state()
    for name in names:
        state.values.pop(name, None)
        state.unchecked.discard(name)
    state.changed = True


def name_dataset(id_: str) -> None:
    """`put` for one of the visitor's datasets, whose id looks like the hash of an attachment."""
    drop("data")
    _state().values["data"] = id_


def _attach(name: str, content: bytes) -> None:
    """Keep a file as a setting."""
    state = _state()
    state.values[name] = key = key_of(content)
    state.attachments[key] = content
    state.unsaved.add(key)
    state.unchecked.discard(name)


def attachment(name: str) -> bytes | None:
    if has(name) and not is_attached(name):
        raise LinkError(f"The link sets {name}, which can only be uploaded", name)
    return _state().attachments.get(_state().values.get(name, ""))


def _set(name: str, value: str) -> None:
    if len(value) > LONGEST_VALUE or value.startswith(ATTACHED):
        _attach(name, value.encode())
    else:
        _state().values[name] = value
        _state().unchecked.discard(name)
