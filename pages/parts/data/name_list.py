"""The outcome of a pasted list: what each name was taken for, which the visitor can change."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from metaphylo.api.choosing import Reading
from metaphylo.api.reporting import Report
from pages.parts.frame import show


def ids(readings: list[Reading]) -> list[str]:
    return sorted({each.id for each in readings if each.id})


def outcome(
    readings: list[Reading],
    said: Report,
    key: str,
    changed: Callable[[str, str], None] | None = None,
) -> None:
    """A change is made in ``readings``. ``changed`` is told the old id and the new one."""
    if not readings:
        return
    left_out = sum(not each.id for each in readings)
    count = f"{len(readings) - left_out:,} of {len(readings):,} names match an organism."
    if left_out:
        show.warnings([f"{count} The table says why the rest are left out."])
    else:
        show.notes([count])
    show.report(said)
    show.table(
        pd.DataFrame(
            [(e.written, e.choices.get(e.id, "Left out"), e.id, e.how) for e in readings],
            columns=["You wrote", "Organism", "Code", "How it was read"],
        ),
        max_height=390,
    )
    if places := [place for place, each in enumerate(readings) if each.is_open]:
        _offer_change(readings, places, key, changed)


def _offer_change(
    readings: list[Reading], places: list[int], key: str, changed: Callable[[str, str], None] | None
) -> None:
    by_name = {readings[place].written: place for place in places}
    left, right = st.columns([1, 2])
    place = by_name[left.selectbox("Change what this name means", list(by_name), key=f"name {key}")]
    reading = readings[place]
    menu = f"meaning {key} {reading.written} {reading.id}"

    def change() -> None:
        if new := st.session_state[menu]:
            readings[place] = reading.meaning(new)
            if changed:
                changed(reading.id, new)

    right.selectbox(
        "It means",
        list(reading.choices),
        index=list(reading.choices).index(reading.id) if reading.id else None,
        format_func=lambda id_: f"{reading.choices[id_]} ({id_})",
        placeholder="Choose an organism",
        filter_mode="contains",
        key=menu,
        on_change=change,
    )
