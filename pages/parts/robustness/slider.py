"""The error rate's slider. Streamlit's own answers only when it is let go, and cannot play."""

from pathlib import Path

import streamlit as st

from metaphylo.api.curves import RATES, percent, rate_of
from pages.parts.frame import link

STOPS = (
    *(0, 0.001, 0.002, 0.005, 0.01, 0.015, 0.02, 0.03, 0.04, 0.05, 0.075),
    *(0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5),
)
_KEY = "rate slider"
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
_HTML = """
<div class="row">
  <button type="button"></button>
  <label for="rate">Error rate <output></output></label>
  <div class="track">
    <input id="rate" type="range" min="0" step="1" aria-label="Error rate">
    <div class="ticks" aria-hidden="true"></div>
  </div>
</div>
"""


def rate() -> float:
    return link.read("rate", "0.02", rate_of)


def beside(current: float) -> list[float]:
    """The next stop above, and the next below."""
    return [s for s in STOPS if s > current][:1] + [s for s in STOPS if s < current][-1:]


def show(current: float) -> bool:
    """Whether it has just been moved.

    Call it once this rate's tree is drawn: that is the slider's cue to send the next rate.
    """

    def request() -> dict[str, object]:
        return st.session_state.get(_KEY, {}).get("request") or {}

    def moved() -> None:
        if request():
            link.put_in_place(rate=str(request().get("rate")))
            st.session_state["slider moved"] = True

    stops = sorted({*STOPS, current})
    component = st.components.v2.component("rate_slider", html=_HTML, css=_STYLE, js=_SCRIPT)
    component(
        key=_KEY,
        data={
            "stops": [{"rate": s, "label": percent(s), "tick": s in RATES} for s in stops],
            "rate": current,
            "answered": request().get("number", 0),
        },
        on_request_change=moved,
    )
    return bool(st.session_state.pop("slider moved", False))
