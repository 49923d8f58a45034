"""Links from ids to their pages at KEGG. Only ids of KEGG's own form become links."""

import re
from collections.abc import Iterable
from typing import Any

import streamlit as st

from pages.parts.frame import show


def url(id_: str) -> str | None:
    if re.fullmatch(r"[0-9]{5}", id_):
        return f"https://www.kegg.jp/pathway/map{id_}"
    return f"https://www.kegg.jp/entry/{id_}" if re.fullmatch(r"[RCGDKM][0-9]{5}", id_) else None


def markdown(id_: str, name: str) -> str:
    name = name.replace("<=>", "↔").replace("=>", "→")
    return f"[{show.plain(name)}]({url(id_)})" if url(id_) else show.plain(name)


def ids(given: Iterable[str]) -> tuple[list[str | None], Any]:
    """A table's cells and their column: links, or else the ids, since names often repeat."""
    links = [*map(url, listed := list(given))]
    return (links, column()) if any(links) else ([*listed], "Id")


def column() -> Any:
    """For a table column of `url` values."""
    return st.column_config.LinkColumn("KEGG", display_text=r"([^/]+)$")
