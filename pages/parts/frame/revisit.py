"""Uploads and long selections come back after a reload or in a new tab, in the same browser."""

import re
import secrets
from dataclasses import dataclass, field
from pathlib import Path

import streamlit as st

from metaphylo.errors import InputError
from pages.parts.frame import link, show
from pages.parts.server.uploads import Locker, kept_days

OWN = {
    "data": "uploaded organisms",
    "organisms": "long list of organisms",
    "newick": "uploaded tree",
    "metadata": "table of metadata",
    "homologs": "table of homologs",
}
"""The settings that a new tab takes up, and what to call their attachments."""
_COOKIE = "metaphylo"
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


@dataclass
class _Visit:
    locker: Locker
    names_no_organisms: bool
    """Of the address that the visit began with."""
    settings: dict[str, str] | None = None
    """Those of `OWN`, as the last run left them."""
    stored: set[str] = field(default_factory=set)


def recall() -> None:
    """Bring back the files that the address names or, if it names none, the last ones used."""
    visit = st.session_state.get("visit")
    told = st.session_state.get("cookie", {}).get("secret") or st.context.cookies.get(_COOKIE)
    secret = told if re.fullmatch("[0-9a-f]{48}", str(told)) else None
    if not visit or secret not in (None, visit.locker.secret):
        bare = visit.names_no_organisms if visit else not any(map(link.has, link.SELECTION))
        visit = st.session_state["visit"] = _Visit(Locker(secret or secrets.token_hex(24)), bare)
        if bare and not link.attachments():
            _resume(visit.locker)
    link.supply(filter(None, map(visit.locker.file, link.lacking().values())))
    path = f"/{st.get_option('server.baseUrlPath').strip('/')}"
    cookie = {"name": _COOKIE, "path": path, "seconds": kept_days() * 86400}
    st.components.v2.component("revisit", js=_SCRIPT)(
        key="cookie", data={**cookie, "secret": visit.locker.secret}, on_secret_change=lambda: None
    )


def require_all() -> None:
    """One message for everything that the address names and this browser does not have."""
    if lacking := link.lacking():
        what = " and ".join(OWN.get(name, name[:60]) for name in lacking)
        raise link.LinkError(
            f"This address does not hold the {what} that it refers to. They open only in the "
            f"browser that made them, for {kept_days()} days after their last use. If they are "
            "yours, upload them again. If someone sent you this address, ask for a link from "
            "their Share button.",
            *(() if lacking.keys() & link.SELECTION else lacking),
        )


def keep() -> None:
    """Store new attachments. A visitor who has none leaves nothing on the disk."""
    visit, attached = st.session_state["visit"], link.attachments()
    before, settings = visit.settings, {k: v for k, v in link.address().items() if k in OWN}
    new = {key: content for key, content in attached.items() if key not in visit.stored}
    visit.settings = settings
    visit.stored |= new.keys()
    # A link that is only looked at does not displace the visitor's own work.
    moved_on = before not in (None, settings) and _has_files(before or {}, settings)
    if new or moved_on:
        try:
            visit.locker.keep(new, (settings if _has_files(settings) else {}) if moved_on else None)
        except InputError as error:
            show.warnings([f"Your data will not outlast a reload, so save it on Data. {error}"])


def forget() -> None:
    """Remove this browser's uploads from the page and from the disk."""
    visit = st.session_state["visit"]
    link.drop(*OWN)
    link.forget_attachments(spare=0)
    visit.locker.empty()
    visit.settings, visit.stored = {}, set()


def _resume(locker: Locker) -> None:
    last = locker.settings()
    files = [locker.file(key) for key in last.values() if key.startswith(link.ATTACHED)]
    if files and all(files):
        link.supply(filter(None, files))
        link.restore(link.address() | last)
        st.toast("The data that you last used in this browser is back.", icon=":material/history:")


def _has_files(*settings: dict[str, str]) -> bool:
    return any(value.startswith(link.ATTACHED) for each in settings for value in each.values())
