"""A visitor's settings, which are the page's address.

Streamlit's own binding leaves defaults out and stores labels, so its links would change their
meaning with a release. Here every setting that a page reads is written out, as a stable value.
Uploads and very long values stay in the session as attachments, and the address holds their hash.
"""

import hashlib
from collections import deque
from collections.abc import Callable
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
    """The settings that came from outside, and that no page has accepted yet."""
    own: deque[tuple[str, str]] = field(default_factory=lambda: deque(maxlen=500))
    """Settings of earlier runs. Menus and the Back button bring them again."""
    written: dict[str, str] = field(default_factory=dict)
    changed: bool = False


def _state() -> _State:
    return st.session_state.setdefault("link", _State())


def follow() -> None:
    """Take up the browser's address if it is news: a link, or the Back button."""
    state, given = _state(), st.query_params.to_dict()
    if given and given != state.written and not state.changed:
        state.unchecked |= {k for k, value in given.items() if (k, value) not in state.own}
        state.values = given
    state.changed = False


def publish() -> None:
    """Show the settings in the address bar, and forget old attachments."""
    state = _state()
    if not any(map(is_attached, state.values)):
        state.values.pop("shared", None)
    state.written = address()
    checked = (item for item in state.values.items() if item[0] not in state.unchecked)
    state.own.extend([item for item in checked if item not in state.own])
    named = attachments()
    spare = [item for item in state.attachments.items() if item[0] not in named]
    state.attachments = dict(spare[-SPARE_ATTACHMENTS:]) | named
    if st.query_params.to_dict() != state.written:
        st.query_params.from_dict(state.written)


def address() -> dict[str, str]:
    return dict(_state().values)


def attachments() -> dict[str, bytes]:
    state = _state()
    return {key: state.attachments[key] for key in state.attachments.keys() & state.values.values()}


def restore(values: dict[str, str] | None, attached: dict[str, bytes]) -> None:
    """Bring in a stored analysis: its attachments and, if given, its settings."""
    state = _state()
    state.attachments |= {key_of(content): content for content in attached.values()}
    if values is not None:
        state.values, state.unchecked, state.changed = dict(values), set(values), True


def key_of(content: bytes) -> str:
    return ATTACHED + hashlib.sha256(content).hexdigest()[:16]


def lacks_attachments() -> bool:
    state = _state()
    return any(is_attached(k) and key not in state.attachments for k, key in state.values.items())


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
    text = _content(name).decode(errors="replace") if is_attached(name) else address().get(name, "")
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
    return value


def put(**values: str) -> None:
    """Change settings from a callback, or before `st.rerun`."""
    for name, value in values.items():
        _set(name, value)
    _state().changed = True


def drop(*names: str) -> None:
    """Back to the defaults; without names, for all settings."""
    state = _state()
    for name in names or list(state.values):
        state.values.pop(name, None)
        state.parsed.pop(name, None)
        state.unchecked.discard(name)
    state.changed = True


def attach(name: str, content: bytes, parsed: object = None) -> None:
    """Keep a file as a setting. It stays in this session until the visitor shares it.

    ``parsed`` spares `attachment` from reading it again.
    """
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
    content = _content(name)
    if state.parsed.get(name, ("",))[0] != state.values[name]:
        try:
            state.parsed[name] = state.values[name], parse(content)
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


def _content(name: str) -> bytes:
    state = _state()
    if state.values[name] not in state.attachments:
        raise LinkError(
            f"The link does not hold its {name}: uploads and long selections stay in the browser "
            "tab that made them, unless the link comes from the Share button. Ask for that link.",
            name,
        )
    return state.attachments[state.values[name]]
