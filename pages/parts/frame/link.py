"""A visitor's settings, which are the page's address.

Streamlit's own binding leaves defaults out and stores labels, so its links would change their
meaning with a release. Here every setting that a page reads is written out, as a stable value.
Uploads and very long values stay on the server as attachments, and the address holds their hash.
"""

import hashlib
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from metaphylo.errors import InputError

T = TypeVar("T")
ATTACHED = "~"
SPARE_ATTACHMENTS = 4
"""Those that no setting names any more, kept for the Back button."""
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
    parsed: dict[str, tuple[str, Any]] = field(default_factory=dict)
    unchecked: set[str] = field(default_factory=set)
    """The settings that came from outside, until a page has opened with them."""
    suits: dict[str, list[str | None]] = field(default_factory=dict)
    """The selection under which each setting was last accepted."""
    own: deque[tuple[str, str]] = field(default_factory=lambda: deque(maxlen=500))
    """Settings of earlier runs. Menus and the Back button bring them again."""
    written: dict[str, str] = field(default_factory=dict)
    """The address as Streamlit knows it."""
    in_place: dict[str, str] = field(default_factory=dict)
    """What the browser has since written into it."""
    changed: bool = False

    @property
    def selection(self) -> list[str | None]:
        return [self.values.get(name) for name in SELECTION]


def _state() -> _State:
    return st.session_state.setdefault("link", _State())


def follow() -> None:
    """Take up the browser's address if it is news: a link, or the Back button."""
    state, given = _state(), st.query_params.to_dict()
    if given != state.written:
        state.written, state.in_place = given, {}
        if given and not state.changed:
            restore(given)
    state.changed = False


def publish() -> None:
    """Show the settings in the address bar, and forget old attachments."""
    state = _state()
    if not any(map(is_attached, state.values)):
        state.values.pop("shared", None)
    checked = (item for item in state.values.items() if item[0] not in state.unchecked)
    state.own.extend([item for item in checked if item not in state.own])
    forget_attachments(SPARE_ATTACHMENTS)
    if state.values != state.written | state.in_place:
        state.written, state.in_place = address(), {}
        st.query_params.from_dict(state.written)


def forget_attachments(spare: int) -> None:
    """Of those that no setting names, all but the newest ``spare``."""
    state, named = _state(), attachments()
    unnamed = [item for item in state.attachments.items() if item[0] not in named]
    state.attachments = dict(unnamed[max(0, len(unnamed) - spare) :]) | named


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
    state.unchecked |= {item[0] for item in state.values.items() if item not in state.own}
    state.changed = True


def supply(contents: Iterable[bytes]) -> None:
    """Bring in stored attachments."""
    _state().attachments |= {key_of(content): content for content in contents}


def key_of(content: bytes) -> str:
    return ATTACHED + hashlib.sha256(content).hexdigest()[:16]


def has(name: str) -> bool:
    return name in _state().values


def is_attached(name: str) -> bool:
    return _state().values.get(name, "").startswith(ATTACHED)


def read(name: str, default: str, parse: Callable[[str], T]) -> T:
    """A setting's value. ``parse`` raises `ValueError` or `LookupError` on one that does not fit.

    From a link, that is an error. A value that the visitor chose here, and that a later change
    has outdated, gives way to the default.
    """
    state = _state()
    if not has(name) and default:
        _set(name, default)
    text = state.values.get(name, "")
    if is_attached(name):
        text = state.attachments[text].decode(errors="replace")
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
    """Back to the defaults; without names, for all settings."""
    state = _state()
    for name in names or list(state.values):
        state.values.pop(name, None)
        state.parsed.pop(name, None)
        state.unchecked.discard(name)
    state.changed = True


def attach(name: str, content: bytes, parsed: object = None) -> None:
    """Keep a file as a setting. ``parsed`` spares `attachment` from reading it again."""
    state = _state()
    state.values[name] = key = key_of(content)
    state.attachments[key] = content
    if parsed is not None:
        state.parsed[name] = key, parsed
    state.unchecked.discard(name)
    state.changed = True


def attachment(name: str, parse: Callable[[bytes], T]) -> T | None:
    """What ``parse`` makes of an attached file. It is parsed once."""
    state = _state()
    if not has(name):
        return None
    if not is_attached(name):
        raise LinkError(f"The link sets {name}, which can only be uploaded", name)
    if state.parsed.get(name, ("",))[0] != (key := state.values[name]):
        try:
            state.parsed[name] = key, parse(state.attachments[key])
        except InputError as error:
            raise LinkError(str(error), name) from error
    return state.parsed[name][1]


def _set(name: str, value: str) -> None:
    state = _state()
    if len(value) > LONGEST_VALUE or value.startswith(ATTACHED):
        state.attachments[key_of(value.encode())] = value.encode()
        value = key_of(value.encode())
    state.values[name] = value
    state.own.append((name, value))
    state.unchecked.discard(name)
