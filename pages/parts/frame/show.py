"""Showing text, tables and charts. Users' text stays text."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import accumulate
from typing import Any, ParamSpec, TypeVar

import pandas as pd
import streamlit as st

from metaphylo import InputError
from metaphylo.api.labels import some
from metaphylo.api.reporting import Report, counted, listener, reported
from metaphylo.api.serving import LongLists, keep_from_now_on
from metaphylo.api.writing import Content, one_line, pieces, spreadsheet_safe, to_text
from pages.parts.frame import controls
from pages.parts.frame.link import LinkError

P = ParamSpec("P")
T = TypeVar("T")
_HEADER_PIXELS, _ROW_PIXELS = 38, 35
_LIST_LINES, _LIST_PIXELS = 10, 240
_TWO_LINES = 200
_WORD_JOINER = "\u2060"


def plain(text: object) -> str:
    """Text for anything that Streamlit reads as Markdown: messages, labels, captions."""
    line = one_line(controls.named(str(text)))
    # Escapes do not stop addresses from becoming links, nor :words: from becoming icons.
    unlinked = re.sub(r"(?i):(?=\S)|@|www(?=\.)", rf"\g<0>{_WORD_JOINER}", line)
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", unlinked)


@contextmanager
def messages() -> Iterator[None]:
    """Bad input inside the block becomes a message, and the rest of the page goes on."""
    try:
        yield
    except LinkError:
        raise
    except InputError as refusal:
        error(refusal)


def result(job: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T:
    """Calls a job, and shows its `report` here."""
    value, said = reported(job, *arguments, **options)
    report(said)
    return value


def report(said: Report, most_characters: float = _TWO_LINES) -> None:
    """Shows the sentences that this run has not shown yet, and keeps the provenance for its end.

    Notes beyond about two lines are folded away.
    """
    warnings_of(said)
    new = _unsaid(said.notes)
    lengths = accumulate(map(len, new))
    shown = max(1, sum(length <= most_characters for length in lengths))
    notes(new[:shown])
    if rest := new[shown:]:
        with st.expander(counted(len(rest), "more note"), type="compact"):
            notes(rest)
    st.session_state["records"] |= dict.fromkeys(said.records)


def warnings_of(said: Report) -> None:
    warnings(_unsaid(said.warnings))


def _unsaid(sentences: Iterable[str]) -> list[str]:
    new = [sentence for sentence in sentences if sentence not in st.session_state["said"]]
    st.session_state["said"].update(new)
    return new


def forget_results() -> None:
    st.session_state["said"], st.session_state["records"] = set(), {}
    keep_from_now_on(st.session_state.setdefault("long lists", LongLists()))
    listener.set(Report())  # what a page does not show is no Python warning either


def provenance() -> None:
    if records := st.session_state["records"]:
        with st.expander("How these results were made", type="compact"):
            st.code("\n".join(records), language=None, wrap_lines=True)


def notes(sentences: Iterable[str | None]) -> None:
    if text := " ".join(filter(None, sentences)):
        st.caption(plain(text))
        whole_lists(text)


def warnings(sentences: Iterable[str | None]) -> None:
    for sentence in filter(None, sentences):
        st.warning(plain(sentence), icon=":material/warning:")
        whole_lists(sentence)


def error(sentence: object, icon: str = ":material/error:") -> None:
    st.error(plain(sentence), icon=icon)
    whole_lists(str(sentence))


def info(sentence: str) -> None:
    st.info(plain(sentence), icon=":material/info:")
    whole_lists(sentence)


def lists_in(text: str) -> list[tuple[str, ...]]:
    """The whole of each list that ends in "and 49 more"."""
    kept = st.session_state.get("long lists")
    return kept.within(text) if kept else []


def cell(names: Iterable[str], most: int) -> str:
    """A list for a `table`. It begins as in a message, and a double click shows the rest."""
    listed = list(names)
    return some(listed, most) + f": {', '.join(listed[most:])}" * (len(listed) > most)


def whole_lists(message: str) -> None:
    """Each of `lists_in` it can be opened below it."""
    lists = lists_in(message)
    for names in lists:
        which = f": {plain(names[0])}, …" if len(lists) > 1 else ""
        with st.expander(f"Show all {len(names):,}{which}", type="compact"):
            st.code(
                "\n".join(map(one_line, names)),
                language=None,
                wrap_lines=True,
                height=_LIST_PIXELS if len(names) > _LIST_LINES else "content",
            )


def chart(figure: Any, how_to_read: str, **more: Any) -> Any:
    config = {"displaylogo": False, "toImageButtonOptions": {"format": "svg"}}
    event = st.plotly_chart(figure, config=config, **more)
    if how_to_read:
        st.caption(how_to_read)
    return event


def table(frame: pd.DataFrame, max_height: int | None = None, **more: Any) -> Any:
    """Streamlit offers every table as CSV, so its cells must be safe in a spreadsheet."""
    if max_height:
        more["height"] = min(max_height, _HEADER_PIXELS + _ROW_PIXELS * len(frame))
    safe = frame.map(
        lambda cell: spreadsheet_safe(controls.named(cell)) if isinstance(cell, str) else cell
    )
    return st.dataframe(
        safe.rename(columns=spreadsheet_safe), hide_index=True, placeholder="", **more
    )


def download(label: str, file_name: str, make: Callable[[], Content | pd.DataFrame]) -> None:
    """The file is made on the click, outside the page's run: ``make`` cannot use the link."""

    def content() -> bytes:
        made, _ = reported(make)
        return b"".join(pieces(to_text(made) if isinstance(made, pd.DataFrame) else made))

    st.download_button(
        label,
        content,
        file_name,
        "application/octet-stream",
        key=f"download {label} {file_name}",
        on_click="ignore",
        icon=":material/download:",
    )
