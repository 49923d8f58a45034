"""What surrounds every page. A link can open any page first, so none relies on app.py."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from pages.parts.frame import link, progress, sharing, show

PAGES = {
    "Home": "app.py",
    "Data": "pages/data.py",
    "Compare": "pages/compare.py",
    "Robustness": "pages/robustness.py",
    "Conserved regions": "pages/conserved.py",
    "Methods": "pages/methods.py",
}
_STYLE = Path(__file__).with_name("frame.css")


@contextmanager
def page(title: str) -> Iterator[None]:
    """Navigation, the link's settings, progress, and messages in place of tracebacks."""
    st.set_page_config(f"{title} · metaphylo", "🌿", layout="wide")
    st.html(_STYLE)
    link.follow()
    show.forget_results()
    share, entered = _navigation(title), False
    try:
        with progress.working(), show.messages():
            sharing.fetch_shared()
            if share:
                sharing.dialog(title)
            entered = True
            yield
            show.provenance()
    except link.LinkError as error:
        st.error(show.plain(error), icon=":material/link_off:")
        label = "Go on without it" if error.names else "Start afresh"
        st.button(label, on_click=link.drop, args=error.names)
    link.publish()
    # Tells scripts that drive the dashboard that this run is complete.
    runs = st.session_state["runs"] = st.session_state.get("runs", 0) + 1
    st.html(f'<span hidden id="finished" data-run="{runs}"></span>')
    if not entered:
        st.stop()


def link_to(title: str, label: str | None = None, icon: str | None = None) -> None:
    st.page_link(PAGES[title], label=label or title, icon=icon, query_params=link.address())


def _navigation(current: str) -> bool:
    """Whether Share was clicked."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="navigation"):
        for title in PAGES:
            with st.container(width="content", key="current-page" if title == current else None):
                link_to(title, "**metaphylo**" if title == "Home" else None)
        st.space("stretch")
        return st.button("Share", icon=":material/share:")
