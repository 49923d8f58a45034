"""The reconstructed history of a selection's reactions, KOs or modules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from metaphylo import jobs, memory
from metaphylo.analyses.ancestors.model import Posteriors, Reconstruction, reconstruct
from metaphylo.analyses.ancestors.observations import observations
from metaphylo.analyses.modules.characters import TITLES
from metaphylo.analyses.phylogeny.backbone import Backbone
from metaphylo.errors import InputError
from metaphylo.model.arrays import Floats, Ints

LIKELY = 0.5
"""A state or an event is reported when it is more likely than not."""
_CELLS_AT_ONCE = 1 << 21
_MOST_AMONG_RESULTS = 1000


@dataclass(frozen=True, eq=False)
class History:
    backbone: Backbone
    of: str
    ids: tuple[str, ...]
    """The characters that at least one organism has."""
    names: tuple[str, ...]
    holders: Ints
    """How many organisms have each."""
    reconstruction: Reconstruction
    notes: tuple[str, ...]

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
        return self.reconstruction.posteriors(np.array(nodes, int), np.arange(len(self.ids)))

    def in_parts(self, nodes: Sequence[int] | None = None) -> Iterator[tuple[Ints, Posteriors]]:
        """Of some nodes or all, a few at a time: a large tree's chances would fill the memory."""
        listed = np.arange(len(self.backbone.names)) if nodes is None else np.array(nodes, int)
        for span in jobs.spans(len(listed), 1 + _CELLS_AT_ONCE // len(self.ids)):
            yield listed[span], self.at(listed[span].tolist())

    @cached_property
    def totals(self) -> Posteriors:
        """For each node, the expected numbers of characters that it has, gained and lost."""
        sums = [[each.sum(axis=1, dtype=float) for each in part] for _, part in self.in_parts()]
        return Posteriors(*np.concatenate(sums, axis=1))

    def _column(self, id_: str) -> int:
        for spelling in (id_, id_.strip().upper()):
            if spelling in self.position:
                return self.position[spelling]
        kind = "complete modules" if self.of == "modules" else TITLES[self.of]
        raise InputError(f"No organism in the tree has {id_!r} among its {kind}")


def history(backbone: Backbone, of: str) -> History:
    def reconstructed() -> History:
        seen = observations(backbone.dataset, of)
        tips: Floats = seen.completeness[backbone.rows]
        found = reconstruct(backbone.tree, backbone.lengths, seen.states[:, backbone.rows], tips)
        return History(backbone, of, seen.ids, seen.names, seen.holders, found, seen.notes)

    kept = memory.histories if len(backbone.dataset) > _MOST_AMONG_RESULTS else memory.results
    return kept.remember(("history", backbone.key, of), reconstructed)
