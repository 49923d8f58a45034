"""The reconstructed history of a selection's reactions, KOs or modules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from metaphylo import memory
from metaphylo.analyses.ancestors import caveats
from metaphylo.analyses.ancestors.model import Posteriors, Reconstruction, reconstruct
from metaphylo.analyses.ancestors.observations import observations
from metaphylo.analyses.ancestors.quality import Quality
from metaphylo.analyses.modules.characters import DEFINED, TITLES
from metaphylo.analyses.modules.completeness import SHARE
from metaphylo.analyses.phylogeny.backbone import Backbone
from metaphylo.errors import InputError
from metaphylo.model.arrays import Floats, Ints
from metaphylo.model.dataset import Dataset

LIKELY = 0.5
"""A state or an event is reported when it is more likely than not."""
_MOST_AMONG_RESULTS = 1000


@dataclass(frozen=True, eq=False)
class History:
    backbone: Backbone
    of: str
    share: float
    """How much of a module or a function an organism must have."""
    ids: tuple[str, ...]
    """The characters that at least one organism has."""
    names: tuple[str, ...]
    holders: Ints
    """How many organisms have each."""
    reconstruction: Reconstruction
    quality: Quality
    notes: tuple[str, ...]
    warnings: tuple[str, ...]

    @cached_property
    def position(self) -> dict[str, int]:
        return {id_: column for column, id_ in enumerate(self.ids)}

    def only(self, ids: Sequence[str]) -> "History":
        """These characters, as reconstructed together with all the others."""
        columns = list(dict.fromkeys(map(self._column, ids)))
        return replace(
            self,
            ids=tuple(self.ids[column] for column in columns),
            names=tuple(self.names[column] for column in columns),
            holders=self.holders[columns],
            reconstruction=replace(
                self.reconstruction, pattern=self.reconstruction.pattern[columns]
            ),
        )

    def at(self, nodes: Sequence[int]) -> Posteriors:
        return self.reconstruction.posteriors(np.array(nodes, int))

    def in_parts(self, nodes: Sequence[int] | None = None) -> Iterator[tuple[Ints, Posteriors]]:
        """At some nodes or all, for a few characters at a time, whose columns come with them."""
        listed = np.arange(len(self.backbone.names)) if nodes is None else np.array(nodes, int)
        return self.reconstruction.in_parts(listed)

    @cached_property
    def totals(self) -> Posteriors:
        """For each node, the expected numbers of characters that it has, gained and lost."""
        sums = np.zeros((3, len(self.backbone.names)))
        for _, part in self.in_parts():
            sums += [each.sum(axis=1, dtype=float) for each in part]
        return Posteriors(*sums)

    @property
    def of_genes(self) -> "History":
        """Itself, or the history of the genes behind its modules, which says more of genomes."""
        of = _genes_behind(self.backbone.dataset, self.of)
        return self if of == self.of else history(self.backbone, of)

    @property
    def fitted(self) -> caveats.Fitted:
        return caveats.Fitted.of(self.reconstruction, self.backbone.rows)

    def _column(self, id_: str) -> int:
        for spelling in (id_, id_.strip().upper()):
            if spelling in self.position:
                return self.position[spelling]
        raise InputError(f"No organism in the tree has {id_!r} among its {TITLES[self.of]}")


def history(backbone: Backbone, of: str, share: float = SHARE) -> History:
    def reconstructed() -> History:
        seen = observations(backbone.dataset, of, share)
        rows, dataset = backbone.rows, backbone.dataset
        states, noise = seen.states.take(rows, axis=1), seen.noise.at(rows)
        found = reconstruct(backbone.tree, backbone.lengths, states, noise)
        notes, warnings = list(seen.notes), caveats.on_convergence(found)
        if _genes_behind(dataset, of) == of:
            fitted = caveats.Fitted.of(found, rows)
            notes += caveats.on_quality(dataset.ids, seen.quality, fitted)
            warnings += caveats.on_tables(dataset.ids, seen.quality, fitted)
        notes += caveats.on_patchy(
            seen.names if of in DEFINED else seen.ids, seen.holders, TITLES[of], found
        )
        described = seen.ids, seen.names, seen.holders
        return History(
            backbone, of, share, *described, found, seen.quality, tuple(notes), tuple(warnings)
        )

    kept = memory.histories if len(backbone.dataset) > _MOST_AMONG_RESULTS else memory.results
    return kept.remember(
        ("history", backbone.key, of, share if of in DEFINED else 0), reconstructed
    )


def fitted_completeness(backbone: Backbone, of: str) -> Floats:
    """The share of its genes that each organism of the backbone's dataset seems to show."""
    return history(backbone, _genes_behind(backbone.dataset, of)).fitted.completeness


def _genes_behind(dataset: Dataset, of: str) -> str:
    if of not in DEFINED:
        return of
    if dataset.families["kos"].annotated.all():
        return "kos"
    return "reactions" if dataset.has_reactions else next(iter(dataset.vocabularies))
