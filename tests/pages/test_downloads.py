"""A download holds all of what it names. Every tab of every page is opened, and all are taken."""

import io
import re
from dataclasses import dataclass, field
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

from metaphylo.api.reporting import reported
from metaphylo.api.writing import pieces, to_text
from pages.parts.frame import frame, show, widgets
from tests.pages.test_settings import opened

ORGANISMS = ["afu", "bsu", "buc", "eco", "mge", "mja", "sau", "stm"]
USUAL = {"organisms": ",".join(ORGANISMS), "tries": "1", "orders": "3"}
PAGES = [Path(script).stem for script in frame.PAGES.values() if script.startswith("pages/")]
REDUCED = "arg,baab,cgw,crp,crt,crv,eof,hcc,hcd,hci,hct,mhb,mss,naa,ndl,neq,pzi,senm,smum,smv"
REDUCED += ",tpn,tpq,vfg,zin"
"""Tiny genomes, which break the triangle inequality."""
MORE_VIEWS = {
    "compare": [{"clade": "eco,stm"}],
    "ancestors": [{"node": "eco,stm"}],
    "robustness": [{"check": "triangles", "organisms": REDUCED}],
    "conserved": [
        {"among": "pair"},
        *({"kept": "tables", "listing": each} for each in ("nodes", "edges")),
    ],
}
TEXTS = (".tsv", ".graphml", ".nwk", ".nex", ".xml", ".phy")
"""Figures and reports say themselves what they leave out."""
CUT_SHORT = re.compile(r"and [\d,]+ more\b|…")


@dataclass
class Offer:
    label: str
    name: str
    make: object
    rows_above: int
    """Of the table that it stands under."""
    at_first: bytes = field(init=False)

    def __post_init__(self):
        self.at_first = self.content()

    def content(self):
        made, _ = reported(self.make)
        return b"".join(pieces(to_text(made) if isinstance(made, pd.DataFrame) else made))


class Watcher:
    """Collects the downloads that are text, and the tabs."""

    def __init__(self, monkeypatch):
        self.offers, self.tabs, self.rows = [], {}, 0
        table, tabs = show.table, widgets.tabs

        def watched_table(shown, *more, **named):
            self.rows = len(shown)
            return table(shown, *more, **named)

        def watched_tabs(name, titles):
            self.tabs[name] = list(titles)
            return tabs(name, titles)

        monkeypatch.setattr(show, "table", watched_table)
        monkeypatch.setattr(widgets, "tabs", watched_tabs)
        monkeypatch.setattr(show, "download", self.download)

    def download(self, label, name, make):
        if name.endswith(TEXTS):
            self.offers.append(Offer(label, name, make, self.rows))

    def open(self, page, settings):
        self.offers, self.rows = [], 0
        return opened(page, USUAL | settings)


def faults(offers, app):
    rows = {}
    for offer in offers:
        text = offer.content().decode()
        if text != offer.at_first.decode():
            yield f"{offer.name} was offered before it was whole"
        if cut := CUT_SHORT.search(text):
            yield f"{offer.name} cuts a list short: {text[max(cut.start() - 60, 0) : cut.end()]!r}"
        if offer.name.endswith((".nwk", ".nex", ".xml", ".phy")):
            yield from (f"{offer.name} lacks {id_}" for id_ in ORGANISMS if id_ not in text)
        if offer.label == "Region (GraphML)":
            menu = app.selectbox(key="region menu")
            title = menu.options[menu.index]
            if not title.endswith(f": {len(nx.parse_graphml(text)):,} nodes"):
                yield f"{offer.name} is not all of {title}"
        if offer.name.endswith(".tsv"):
            table = pd.read_table(io.StringIO(text))
            rows.setdefault(offer.rows_above, {})[offer.name] = len(table)
    for shown, files in rows.items():
        if max(files.values()) < shown:
            yield f"{files} stand under a table of {shown} rows"


@pytest.mark.parametrize("page", PAGES)
def test_every_download_holds_all_of_what_it_names(page, monkeypatch):
    watcher = Watcher(monkeypatch)
    app = watcher.open(page, {})
    found, taken = list(faults(watcher.offers, app)), len(watcher.offers)
    tabs = [{name: key} for name, keys in watcher.tabs.items() for key in keys[1:] if key != "kegg"]
    for settings in tabs + MORE_VIEWS.get(page, []):
        app = watcher.open(page, settings)
        found += faults(watcher.offers, app)
        taken += len(watcher.offers)
    assert not found, "\n".join(found)
    assert taken or page == "methods"
