"""A browser's secret, by which its uploads come back after a reload or in a new tab."""

import re
import secrets
from pathlib import Path

import streamlit as st

from metaphylo import InputError
from pages.parts.frame import former_uploads, link, show
from pages.parts.server.uploads import Locker, kept_days

_COOKIE = "metaphylo"
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def locker() -> Locker:
    return st.session_state["locker"]


def recall() -> None:
    """Recognise the browser, and bring back the long values that its address names."""
    told = st.session_state.get("cookie", {}).get("secret") or st.context.cookies.get(_COOKIE)
    secret = told if re.fullmatch("[0-9a-f]{48}", str(told)) else None
    if "locker" not in st.session_state or secret not in (None, locker().secret):
        st.session_state["locker"] = Locker(secret or secrets.token_hex(24))
        former_uploads.list_datasets(locker())
        locker().renew()
    lacking = (key for name, key in link.lacking().items() if name != "data")
    link.supply(filter(None, map(locker().file, lacking)))
    path = f"/{st.get_option('server.baseUrlPath').strip('/')}"
    cookie = {"name": _COOKIE, "path": path, "seconds": kept_days() * 86400}
    st.components.v2.component("revisit", js=_SCRIPT)(
        key="cookie", data={**cookie, "secret": locker().secret}, on_secret_change=lambda: None
    )


def require_all() -> None:
    """One message for everything that the address names and this browser does not have."""
    lacking = link.lacking()
    if lacking.get("data") in locker().index().datasets:
        # The dataset has the tables that a bookmark of version 0.2 names beside it.
        link.drop(*lacking.keys() & former_uploads.TABLES)
        lacking = {name: key for name, key in link.lacking().items() if name != "data"}
    if lacking:
        titles = {"data": "uploaded organisms", "organisms": "long list of organisms"}
        what = " and ".join((titles | former_uploads.TABLES).get(n, n[:60]) for n in lacking)
        raise link.LinkError(
            f"This address does not hold the {what} that it refers to. They open only in the "
            f"browser that made them, until they are deleted or {kept_days()} days after its last "
            "visit. If they are yours, upload them again. If someone sent you this address, ask "
            "for a link from their Share button.",
            *(() if lacking.keys() & link.SELECTION else lacking),
        )


def keep() -> None:
    """Store the long values that the visitor has set."""
    if unsaved := link.take_unsaved():
        try:
            with locker().changing(unsaved):
                pass
        except InputError as error:
            show.warnings([f"This long selection will not outlast a reload. {error}"])
