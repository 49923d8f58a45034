"""The curves and their sentence: drawn from the replicates that are there, then filled in."""

import time
from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from metaphylo.analyses.phylogeny.reference import reference_of, reference_title
from metaphylo.analyses.robustness import summary, trials
from metaphylo.analyses.robustness.kinds import INCOMPLETE, KINDS, NEW_SEED, percent
from metaphylo.analyses.robustness.trials import Outcome
from metaphylo.api.robustness import Experiment
from metaphylo.figures.charts import charts_page
from metaphylo.figures.robustness import rate_chart
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from pages.parts.frame import show

REDRAW_SECONDS = 1.0


class Curves:
    def __init__(
        self,
        dataset: Dataset,
        recipes: Sequence[Recipe],
        shown: Outcome,
        replicates: int,
        verdict_place: Any,
        chart_places: Sequence[Any],
    ) -> None:
        """``chart_places`` has a container for each of `summary.SCORES`."""
        self.dataset, self.shown = dataset, shown
        chosen, kind = shown.trial.recipe, shown.trial.kind
        self.experiment = Experiment.of(dataset, recipes, kind=kind, replicates=replicates)
        self.own = [trial for trial in self.experiment.plan if trial.recipe == chosen]
        others = [trial for trial in self.experiment.plan if trial.recipe != chosen]
        seeded = [recipe for recipe in self.experiment.recipes if recipe.method.seeded]
        self.plan = [
            *self.own,
            *sorted(others, key=lambda trial: trial.replicate),
            *trials.planned(seeded, NEW_SEED, [0], replicates),
        ]
        self.done = trials.finished(dataset, self.plan)
        self.places = [verdict_place, *chart_places, st.container()]
        self.slots: dict[int, Any] = {}
        self.drawings = 0

    def fill(self) -> None:
        waiting = [trial for trial in self.plan if trial not in self.done]
        drawn, trees_drawn = time.monotonic(), len(self.done)
        for outcome in trials.outcomes(self.dataset, waiting):
            self.done[outcome.trial] = outcome
            # Ever more rarely: charts are costly to draw, and later replicates move them less.
            due = time.monotonic() - drawn > REDRAW_SECONDS * self.drawings
            has_news = len(self.done) >= min(2 * trees_drawn, trees_drawn + len(self.own))
            if (due and has_news) or len(self.done) == len(self.plan):
                self.draw()
                drawn, trees_drawn = time.monotonic(), len(self.done)

    def draw(self) -> None:
        table = summary.replicate_table(self.done.values())
        with self._slot(0):
            own, best = self._verdicts(table)
            st.markdown(f"**{own}**" if own else ":gray[Running the replicates…]")
            if len(self.experiment.recipes) > 1:
                st.markdown(best or ":gray[Comparing the methods…]")
        for place, (score, (title, caption)) in enumerate(self._charts().items(), 1):
            figure = self._figure(table, score)
            with self._slot(place):
                st.subheader(title, anchor=False)
                show.chart(figure, caption, key=f"curve {score} {self.drawings}")
        with self._slot(-1):
            count = f"The curves hold {len(self.done):,} of {len(self.plan):,} trees."
            problems = self.experiment.problems + summary.failures(self.done.values())
            show.notes([count, *(f"{why}." for why in problems)])
        self.drawings += 1

    def downloads(self) -> None:
        """Of the replicates that have finished by the time of the click."""
        kind, methods = self.shown.trial.kind, [each.method for each in self.experiment.recipes]
        charts = self._charts()

        def table() -> pd.DataFrame:
            return summary.replicate_table(self.done.copy().values())

        def web_page() -> str:
            rows = table()
            title = f"Robustness of {', '.join(m.title for m in methods)}: {KINDS[kind].title}"
            sentences = [
                *filter(None, self._verdicts(rows)),
                f"{len(self.dataset):,} organisms; {len(rows):,} of {len(self.plan):,} trees. The "
                f"ring marks {self.shown.trial.recipe.method.title} at "
                f"{percent(self.shown.trial.rate)} errors.",
                *self.experiment.replicates([]).records,
            ]
            figures = [(*words, self._figure(rows, score)) for score, words in charts.items()]
            return charts_page(title, sentences, figures)

        name = "-".join(["robustness", *(m.name for m in methods), kind, "all-rates"])
        show.download("Replicates (TSV)", f"{name}.tsv", table)
        show.download("Curves (HTML)", f"{name}.html", web_page)

    def _verdicts(self, table: pd.DataFrame) -> tuple[str | None, str | None]:
        """On the method shown, and on all; each only once its replicates are all there."""
        counts, name = (
            table["method"][table["kind"] != NEW_SEED].value_counts(),
            self.shown.trial.recipe.method.name,
        )
        is_whole = counts.sum() == len(self.experiment.plan)
        own = summary.verdicts(table)[name] if counts.get(name) == len(self.own) else None
        return own, summary.steadiest(table) if is_whole else None

    def _slot(self, place: int) -> Any:
        """Emptied only as it is drawn, so that the last run's figure stays up until then."""
        if place not in self.slots:
            self.slots[place] = self.places[place].empty()
        return self.slots[place].container()

    def _figure(self, table: pd.DataFrame, score: str) -> Any:
        reseeded = table["kind"] == NEW_SEED
        return rate_chart(table[~reseeded], score, self.shown, table[reseeded])

    def _charts(self) -> dict[str, tuple[str, str]]:
        """The title and caption of each score that has a chart."""
        paper = " The star is the paper's figure for MMAL, on its own 16 organisms."
        charts = {
            "shared_splits": (
                "Splits of the error-free tree",
                "Lines are means, and bands hold the middle 80% of the replicates. The axis "
                "spreads out the low rates. The dashed line shows how much MMAL's tree changes "
                "with another random seed and no errors.",
            ),
            "cousin_similarity": (
                "Close relatives in the error-free tree",
                "Cousin similarity, the MMAL paper's stricter score: 1 means that all close "
                "relatives stay exactly as close."
                + (paper if self.shown.trial.kind != INCOMPLETE else ""),
            ),
        }
        reference = reference_of(self.dataset)
        if reference and reference.splits:
            charts["clade_recovery"] = (
                f"{reference_title(self.dataset)}: clades found",
                "A tree can change and be no worse. Where a line falls, the errors cost real "
                "clades.",
            )
        return charts
