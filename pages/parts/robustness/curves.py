"""The curves and their sentence: drawn from the replicates that are there, then filled in."""

import time
from collections.abc import Sequence
from typing import Any

import streamlit as st

from metaphylo.api.curves import Curves
from pages.parts.frame import show

REDRAW_SECONDS = 1.0


class Charts:
    def __init__(self, curves: Curves, verdict_place: Any, chart_places: Sequence[Any]) -> None:
        self.curves = curves
        self.places = [verdict_place, *chart_places, st.container()]
        self.slots: dict[int, Any] = {}
        self.drawings = 0

    def fill(self) -> None:
        drawn, trees_drawn = time.monotonic(), len(self.curves.done)
        for done in self.curves.filling():
            # Ever more rarely: charts are costly to draw, and later replicates move them less.
            due = time.monotonic() - drawn > REDRAW_SECONDS * self.drawings
            has_news = done >= min(2 * trees_drawn, trees_drawn + len(self.curves.own))
            if (due and has_news) or done == len(self.curves.plan):
                self.draw()
                drawn, trees_drawn = time.monotonic(), done

    def draw(self) -> None:
        table = self.curves.table()
        with self._slot(0):
            own, best = self.curves.verdicts(table)
            st.markdown(f"**{own}**" if own else ":gray[Running the replicates…]")
            if len(self.curves.recipes) > 1:
                st.markdown(best or ":gray[Comparing the methods…]")
        for place, (title, caption, figure) in enumerate(self.curves.charts(table), 1):
            with self._slot(place):
                st.subheader(title, anchor=False)
                show.chart(figure, caption, key=f"curve {place} {self.drawings}")
        with self._slot(-1):
            show.notes(self.curves.notes())
        self.drawings += 1

    def downloads(self, place: Any) -> None:
        """They wait for the last replicate: a file of some would pass for all."""
        methods = (recipe.method.name for recipe in self.curves.recipes)
        name = "-".join(["robustness", *methods, self.curves.shown.trial.kind, "all-rates"])
        with place.container(horizontal=True, width="content"):
            if self.curves.is_complete:
                show.download("Replicates (TSV)", f"{name}.tsv", self.curves.table)
                show.download("Curves (HTML)", f"{name}.html", self.curves.web_page)
            else:
                st.caption("The replicates and curves can be downloaded once all have run.")

    def _slot(self, place: int) -> Any:
        """Emptied only as it is drawn, so that the last run's figure stays up until then."""
        if place not in self.slots:
            self.slots[place] = self.places[place].empty()
        return self.slots[place].container()
