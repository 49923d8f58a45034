"""What surrounds every page. A link can open any page first, so none relies on app.py."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import streamlit as st

from pages.parts.frame import link, progress, revisit, selection, sharing, show, widgets

PAGES = {
    "Home": "app.py",
    "Data": "pages/data.py",
    "Compare": "pages/compare.py",
    "Gains and losses": "pages/ancestors.py",
    "Traits": "pages/traits.py",
    "Robustness": "pages/robustness.py",
    "Conserved regions": "pages/conserved.py",
    "Methods": "pages/methods.py",
}
_STYLE = Path(__file__).with_name("frame.css")


@contextmanager
def page(title: str) -> Iterator[None]:
    """Navigation, the link's settings, progress, and messages in place of tracebacks."""
    # Callbacks and dialogs run outside this frame, and some hosts override the configuration file.
    if st.get_option("client.showErrorDetails") != "none":
        st.set_option("client.showErrorDetails", "none")
    st.set_page_config(f"{title} · metaphylo", "🌿", layout="wide")
    st.html(_STYLE)
    link.follow()
    show.forget_results()
    widgets.forget_unless_on(title)
    entered, address = False, {}
    places: dict[str, Any] = {}
    with _without_tracebacks():
        revisit.recall()
        places, share = _navigation(title)
        address = link.address()
        with progress.working(), show.messages():
            sharing.fetch_shared()
            revisit.require_all()
            revisit.keep()  # now, since the page's work may be long or be interrupted
            selection.mention_changes()
            if share:
                sharing.dialog(title)
            entered = True
            yield
            show.provenance()
        link.accept()
        revisit.keep()
    link.publish()
    if address != link.address():  # or the next page would get the settings from before this run
        for other, place in places.items():
            _menu_link(place, other)
    # Tells scripts that drive the dashboard that this run is complete.
    runs = st.session_state["runs"] = st.session_state.get("runs", 0) + 1
    st.html(f'<span hidden id="finished" data-run="{runs}"></span>')
    if not entered:
        st.stop()


def link_to(title: str, label: str | None = None, icon: str | None = None) -> None:
    st.page_link(PAGES[title], label=label or title, icon=icon, query_params=link.address())


@contextmanager
def _without_tracebacks() -> Iterator[None]:
    try:
        yield
    except link.LinkError as error:
        show.error(error, ":material/link_off:")
        label = "Go on without it" if error.names else "Start afresh"
        st.button(label, on_click=_go_on_without, args=error.names)
    except Exception:
        logging.getLogger("metaphylo").exception("A page failed")
        st.container(key="failure").error(
            "metaphylo ran into a fault of its own on this page. Your data and settings are safe: "
            "change a setting or open another page. The server's log has the details.",
            icon=":material/bug_report:",
        )


def _go_on_without(*names: str) -> None:
    """Other settings may depend on these, and must not raise one error after another."""
    link.drop(*names or link.address())
    link.accept()


def _navigation(current: str) -> tuple[dict[str, Any], bool]:
    """The place of each page's link, and whether Share was clicked."""
    places = {}
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="navigation"):
        for title in PAGES:
            box = st.container(width="content", key="current-page" if title == current else None)
            places[title] = _menu_link(box, title)
        st.space("stretch")
        return places, st.button("Share", icon=":material/share:")


def _menu_link(place: Any, title: str) -> Any:
    label = "**metaphylo**" if title == "Home" else title
    return place.page_link(PAGES[title], label=label, query_params=link.address())
