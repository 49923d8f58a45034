"""What each uploaded file gave."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from metaphylo.api.importing import UNCLEAR, IdKind, Report, summarised
from metaphylo.api.labels import some
from pages.parts.frame import show

MOST_MESSAGES = 4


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
    frame = pd.DataFrame(map(_row, ordered))
    used = st.column_config.ProgressColumn("Used", format="%.0f%%", min_value=0, max_value=100)
    show.table(
        frame.loc[:, frame.astype(bool).any()],
        column_config={"Used": used},
        max_height=390,
    )
    if any(each.unit == IdKind.ORTHOLOG for each in listed):
        st.caption(
            "Used: the share of a genome's KOs that name a reaction. Most KOs are not enzymes, so "
            "a third to a half is usual. The others are kept for modules and tables."
        )


def as_table(listed: Sequence[Report]) -> pd.DataFrame:
    """With every id that was not used."""
    return pd.DataFrame(_row(each) | {"Not used": " ".join(each.unmapped)} for each in listed)


def _row(report: Report) -> dict[str, object]:
    return {
        "File": report.file,
        "Format": report.format,
        "Organism": report.organism,
        "Read": f"{report.read:,} {report.unit}" if report.unit else "",
        "Used": round(100 * report.mapped / report.read, 1) if report.read else None,
        "Also holds": report.contents,
        "Note": report.remark,
        "Not used": some(report.unmapped, 3),
        "Problem": report.problem,
    }
