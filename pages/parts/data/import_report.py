"""What each uploaded file gave."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from metaphylo.api.importing import UNCLEAR, IdKind, Report, summarised
from metaphylo.api.labels import some
from pages.parts.frame import show

MOST_MESSAGES = 4
MOST_IDS = 100_000
"""In all cells together. More are left to the download."""


def reports(listed: Sequence[Report]) -> None:
    # The menus above ask about unclear columns.
    listed = [each for each in listed if each.format != UNCLEAR]
    failures = [each for each in listed if each.failed]
    for failure in failures[:MOST_MESSAGES]:
        show.error(failure)
    notes = [each for each in listed if each.problem and not each.failed]
    worrying = [each for each in notes if not each.is_skipped]
    show.warnings(map(str, worrying[:MOST_MESSAGES]))
    if max(len(failures), len(worrying)) > MOST_MESSAGES:
        st.caption("The table lists further problems.")
    told = {*failures[:MOST_MESSAGES], *worrying[:MOST_MESSAGES]}
    read = [each for each in listed if each.remark and not each.read]
    for line in summarised(read)[:MOST_MESSAGES]:
        st.caption(show.plain(line))
    told |= set(read[:MOST_MESSAGES])
    rest = [each for each in listed if each.read or each not in told]
    if not rest:
        return
    ordered = sorted(rest, key=lambda each: (not each.failed, not each.organism, each))
    cell = show.cell if sum(len(each.unmapped) for each in rest) <= MOST_IDS else some
    frame = pd.DataFrame(_row(each, cell(each.unmapped, 3)) for each in ordered)
    used = st.column_config.ProgressColumn("Used", format="%.0f%%", min_value=0, max_value=100)
    show.table(
        frame.loc[:, frame.astype(bool).any()],
        column_config={"Used": used},
        max_height=390,
    )
    if any(each.unit == IdKind.ORTHOLOG for each in listed):
        st.caption(
            "“Used” is the share of a genome's KOs that name a reaction. Most KOs are not enzymes, "
            "so a third to a half is usual. The others still count in functions, modules, traits "
            "and the Weighted tree."
        )


def as_table(listed: Sequence[Report]) -> pd.DataFrame:
    """With every id that was not used."""
    return pd.DataFrame(_row(each, " ".join(each.unmapped)) for each in listed)


def _row(report: Report, unused: str) -> dict[str, object]:
    return {
        "File": report.file,
        "Format": report.format,
        "Organism": report.organism,
        "Read": f"{report.read:,} {report.unit}" if report.unit else "",
        "Used": round(100 * report.mapped / report.read, 1) if report.read else None,
        "Also holds": report.contents,
        "Note": report.remark,
        "Not used": unused,
        "Problem": report.problem,
    }
