"""Tables whose rows lead somewhere: to a character's history, or to a branch."""

from collections.abc import Callable
from hashlib import sha256
from typing import Any

import pandas as pd
import streamlit as st

from metaphylo.api.ancestors import BIAS_COLUMN
from metaphylo.api.labels import part_of
from pages.parts.ancestors.traced import ABILITIES
from pages.parts.frame import kegg_links, link, show


def leading(
    rows: pd.DataFrame, columns: dict[str, Any], key: str, lead: Callable[[int], None]
) -> None:
    """``lead`` is called with the number of the row that the visitor ticks."""
    shown = rows[[name for name in columns if name in rows]]
    # Other rows are another table, without the old one's tick.
    key += sha256(pd.util.hash_pandas_object(shown).to_numpy().tobytes()).hexdigest()[:8]

    def ticked() -> None:
        for row in st.session_state[key]["selection"]["rows"]:
            lead(row)

    if len(rows):
        show.table(
            shown,
            column_config=columns,
            max_height=353,
            key=key,
            on_select=ticked,
            selection_mode="single-row",
        )


def characters(rows: pd.DataFrame, kind: str, columns: dict[str, Any], key: str) -> None:
    """A tick paints that one's history. ``rows`` have a column ``id``."""
    ids = rows["id"]
    cells, id_column = kegg_links.ids(ids) if kind != "functions" else ("", None)
    shown = rows.assign(id=cells, group=ids.map(part_of))
    more = {
        BIAS_COLUMN: st.column_config.CheckboxColumn(
            "Bias?", help="One source reports it more often than another in close relatives."
        ),
        "id": id_column,
        "group": "Class" if kind in ABILITIES else "Part of",
    }
    filled = {name: each for name, each in more.items() if name in shown and shown[name].any()}
    leading(
        shown,
        columns | filled,
        key + kind,
        lambda row: link.put(trace=ids.iloc[row], match=ids.iloc[row]),
    )


def name(width: int = 260) -> Any:
    return st.column_config.TextColumn("Name", width=width)


def probability(title: str = "Probability", help: str | None = None) -> Any:
    return st.column_config.NumberColumn(title, help=help, format="percent", step=0.01)
