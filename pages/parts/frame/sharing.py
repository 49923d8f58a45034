"""The Share button: a link to this very page, and the analysis as a file."""

import secrets
from pathlib import Path
from urllib.parse import urlencode

import streamlit as st

from metaphylo import Dataset, InputError
from metaphylo.api.serving import Store
from metaphylo.api.stored import Analysis, analysis_file, for_sharing
from pages.parts.frame import former_uploads, link, recipes, selection, show
from pages.parts.server import hosting

KEPT_DAYS = 30
LARGEST_SHARE = 25 << 20
SHARES_PER_VISIT = 20
SHARED = Store("shared", max_bytes=1 << 30, max_age_seconds=KEPT_DAYS * 86400)
_COPY_SCRIPT = Path(__file__).with_name("copy_link.js").read_text(encoding="utf-8")


def fetch_shared() -> None:
    """Bring in the stored files that the link names, unless they are here."""
    token, lacking = link.address().get("shared"), set(link.lacking().values())
    if token is None or (token in _shared_here() and not lacking & _shared_here()[token]):
        return
    content = SHARED.get(token)
    if content is None:
        raise link.LinkError(
            f"This link has expired or is damaged. Shared data is kept for {KEPT_DAYS} days: ask "
            "the sender for a new link, or for the analysis file."
        )
    try:
        stored = analysis_file.from_bytes(content, "This link's data", 2 * LARGEST_SHARE)
    except InputError as error:
        raise link.LinkError("The data of this link is damaged; ask for a new link.") from error
    link.supply(stored.attachments.values())
    _shared_here()[token] = set(stored.attachments)


@st.dialog("Share this analysis", width="medium")
def dialog(page: str) -> None:
    selected = selection.chosen()
    shown = _analysis(page, _settings(), link.attachments())
    with show.messages():
        has_own = any(map(link.is_attached, ("data", *former_uploads.TABLES)))
        _offer_link(_with_data(shown, selected) if has_own else shown)
    st.divider()
    st.caption(
        "The analysis file holds these organisms and all settings. It never expires, and opens "
        "on the Data page of any metaphylo."
    )
    show.download(
        "Analysis file",
        f"analysis{analysis_file.SUFFIX}",
        lambda: analysis_file.to_bytes(_with_data(shown, selected)),
    )


def open_analysis(content: bytes, name: str) -> str:
    """Take up an analysis file's settings, add its data to the visitor's, and give its page."""
    analysis = analysis_file.from_bytes(content, name, hosting.max_unpacked_bytes())
    before = link.address()
    link.supply(analysis.attachments.values())
    link.restore(analysis.settings)
    try:
        if link.lacking():
            raise InputError("it lacks a part of its data")
        selection.keep(name.removesuffix(analysis_file.SUFFIX))
    except InputError as error:
        link.restore(before)
        link.accept()
        raise InputError(f"{name}: {error}") from error
    return analysis.page


def _settings() -> dict[str, str]:
    """Those that apply. The tree and the tables travel in the dataset, cut to the selection."""

    def applies(name: str) -> bool:
        return name not in ("shared", *former_uploads.TABLES) and (
            link.applies(name) or recipes.is_parameter(name)
        )

    return {name: value for name, value in link.address().items() if applies(name)}


def _analysis(page: str, settings: dict[str, str], attached: dict[str, bytes]) -> Analysis:
    named = {key: content for key, content in attached.items() if key in settings.values()}
    return Analysis(page, settings, named)


def _with_data(analysis: Analysis, selected: Dataset) -> Analysis:
    """With the selected organisms as its data. Nothing of the visitor's others is passed on."""
    data = for_sharing(selected)
    settings = {**analysis.settings, "data": link.key_of(data)}
    return _analysis(analysis.page, settings, {**analysis.attachments, settings["data"]: data})


def _offer_link(analysis: Analysis) -> None:
    settings, keys = dict(analysis.settings), set(analysis.attachments)
    if keys:
        token = next((t for t, held in reversed(_shared_here().items()) if held == keys), None)
        if token is None or SHARED.get(token) is None:
            offer = st.empty()
            with offer.container():
                st.markdown(
                    "Your uploads or long selection do not fit in a link. To share them, this "
                    f"server keeps a copy for {KEPT_DAYS} days: the selected organisms with their "
                    "metadata, their homologs, their part of your tree and your functions. Anyone "
                    "who has the link can open them."
                )
                if not st.button("Store and make the link", type="primary"):
                    return
            offer.empty()
            token = _stored(analysis)
        settings["shared"] = token
    url = f"{st.context.url}?{urlencode(settings, safe=',~')}"
    st.components.v2.component("copy_link", js=_COPY_SCRIPT)(data=url)
    st.code(url, language=None, wrap_lines=True, height=140)
    if keys:
        st.caption(f"The link works for {KEPT_DAYS} days from when its data was stored.")
    if not hosting.is_hosted():
        st.caption("This dashboard serves your computer only: send colleagues the file below.")


def _stored(analysis: Analysis) -> str:
    """The secret id of a new copy on the server."""
    content = analysis_file.to_bytes(analysis)
    if len(content) > LARGEST_SHARE:
        raise InputError(f"A link holds at most {LARGEST_SHARE >> 20} MB; send the file instead.")
    if len(_shared_here()) >= SHARES_PER_VISIT:
        raise InputError(f"One visit may store {SHARES_PER_VISIT} links; send the file instead.")
    token = secrets.token_urlsafe(18)
    SHARED.put(token, content, evict=False)
    _shared_here()[token] = set(analysis.attachments)
    return token


def _shared_here() -> dict[str, set[str]]:
    """The shares that this session made or opened, with the attachments of each."""
    return st.session_state.setdefault("shares", {})
