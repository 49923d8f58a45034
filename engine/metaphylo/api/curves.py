"""The curves of `robustness`, for a page that draws them while their replicates still run."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from metaphylo.analyses.phylogeny.reference import reference_of, reference_title
from metaphylo.analyses.robustness import kinds, summary, trials
from metaphylo.analyses.robustness.kinds import INCOMPLETE, NEW_SEED
from metaphylo.analyses.robustness.kinds import explained as explained
from metaphylo.analyses.robustness.kinds import felt as felt
from metaphylo.analyses.robustness.kinds import kind_for as kind_for
from metaphylo.analyses.robustness.kinds import percent as percent
from metaphylo.analyses.robustness.kinds import rate_of as rate_of
from metaphylo.analyses.robustness.trials import MOST_SIDE_BY_SIDE as MOST_SIDE_BY_SIDE
from metaphylo.analyses.robustness.trials import RATES as RATES
from metaphylo.analyses.robustness.trials import Trial as Trial
from metaphylo.api.arguments import Recipe
from metaphylo.api.reporting import reported
from metaphylo.api.robustness import planned
from metaphylo.figures.charts import charts_page
from metaphylo.figures.robustness import rate_chart
from metaphylo.model.dataset import Dataset


class Curves:
    def __init__(
        self, dataset: Dataset, recipes: Sequence[Recipe], shown: Trial, replicates: int
    ) -> None:
        """The method of the trial that is ``shown`` runs first."""
        self.dataset, self.shown = dataset, trials.outcome(dataset, shown)
        self.with_errors, self._said = reported(
            planned, dataset, recipes, shown.kind, RATES, replicates
        )
        self.recipes = list(dict.fromkeys(trial.recipe for trial in self.with_errors))
        self.own = [trial for trial in self.with_errors if trial.recipe == shown.recipe]
        others = [trial for trial in self.with_errors if trial.recipe != shown.recipe]
        seeded = [recipe for recipe in self.recipes if recipe.method.seeded]
        self.plan = [
            *self.own,
            *sorted(others, key=lambda trial: trial.replicate),
            *trials.planned(seeded, NEW_SEED, [0], replicates),
        ]
        self.done = trials.finished(dataset, self.plan)

    @property
    def is_complete(self) -> bool:
        return len(self.done) == len(self.plan)

    def filling(self) -> Iterator[int]:
        """Runs the other trials. After each, it gives how many are done."""
        waiting = [trial for trial in self.plan if trial not in self.done]
        for outcome in trials.outcomes(self.dataset, waiting):
            self.done[outcome.trial] = outcome
            yield len(self.done)

    def table(self) -> pd.DataFrame:
        return summary.replicate_table(self.done.copy().values())

    def notes(self) -> list[str]:
        problems = [*self._said.warnings, *summary.failures(self.done.values())]
        count = f"The curves hold {len(self.done):,} of {len(self.plan):,} trees."
        return [count, *(f"{why.rstrip('.')}." for why in problems)]

    def verdicts(self, table: pd.DataFrame) -> tuple[str | None, str | None]:
        """On the method shown, and on all; each only once its replicates are all there."""
        counts = table["method"][table["kind"] != NEW_SEED].value_counts()
        name = self.shown.trial.recipe.method.name
        has_own = counts.get(name) == len(self.own)
        own = summary.verdicts(self.dataset, table)[name] if has_own else None
        has_all = counts.sum() == len(self.with_errors)
        return own, summary.steadiest(self.dataset, table) if has_all else None

    def charts(self, table: pd.DataFrame) -> list[tuple[str, str, Any]]:
        """The title, the caption and the Plotly figure of each score."""
        reseeded = table["kind"] == NEW_SEED
        return [
            (*words, rate_chart(table[~reseeded], score, self.shown, table[reseeded]))
            for score, words in self._words().items()
        ]

    def web_page(self) -> str:
        rows, trial = self.table(), self.shown.trial
        methods = ", ".join(recipe.method.title for recipe in self.recipes)
        sentences = [
            *filter(None, self.verdicts(rows)),
            f"{len(self.dataset):,} organisms; {len(rows):,} trees. The "
            f"ring marks {trial.recipe.method.title} at {percent(trial.rate)} errors.",
            *self._said.records,
        ]
        title = f"Robustness of {methods}: {kinds.title(self.dataset, trial.kind)}"
        return charts_page(title, sentences, self.charts(rows))

    def _words(self) -> dict[str, tuple[str, str]]:
        paper = " The star is the paper's figure for MMAL, on its own 16 organisms."
        seeds = (
            " The dashed line shows how much MMAL's tree changes with another random seed and no "
            "errors."
        )
        has_mmal = any(recipe.method.name == "mmal" for recipe in self.recipes)
        words = {
            "shared_splits": (
                "Splits of the error-free tree",
                "Lines are means, and bands hold the middle 80% of the replicates. The axis "
                "spreads out the low rates." + seeds * has_mmal,
            ),
            "cousin_similarity": (
                "Close relatives in the error-free tree",
                "Cousin similarity, the MMAL paper's stricter score: 1 means that all close "
                "relatives stay exactly as close." + paper * (self.shown.trial.kind != INCOMPLETE),
            ),
        }
        reference = reference_of(self.dataset)
        if reference and reference.splits:
            words["clade_recovery"] = (
                f"{reference_title(self.dataset)}: clades found",
                "A tree can change and be no worse. Where a line falls, the errors cost real "
                "clades.",
            )
        return words
