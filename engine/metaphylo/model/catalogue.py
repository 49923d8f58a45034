"""Steps, and the catalogue of all steps with their names and structures."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, wraps
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from metaphylo.memory import Common
from metaphylo.model.arrays import Ints
from metaphylo.model.frozen import Frozen
from metaphylo.store import content_key

Item = TypeVar("Item", str, tuple[str, str])
T = TypeVar("T")


class Step(NamedTuple):
    """One reaction in one pathway. Make one with `Step.of`, which sorts its fields.

    ``pathway`` is a five-digit KEGG map number, or empty. An edge of a plain network is a step
    with one substrate, one product and nothing else.
    """

    pathway: str
    reactions: tuple[str, ...]
    enzymes: tuple[str, ...]
    substrates: tuple[str, ...]
    products: tuple[str, ...]
    reversible: bool
    orthologs: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        *,
        substrates: Iterable[str],
        products: Iterable[str],
        reversible: bool,
        pathway: str = "",
        reactions: Iterable[str] = (),
        enzymes: Iterable[str] = (),
        orthologs: Iterable[str] = (),
    ) -> "Step":
        return cls(
            pathway,
            tuple(sorted(set(reactions))),
            tuple(sorted(set(enzymes))),
            tuple(sorted(set(substrates))),
            tuple(sorted(set(products))),
            reversible,
            tuple(sorted(set(orthologs))),
        )

    def apart(self) -> list["Step"]:
        """The same step once for each of its reactions."""
        if len(self.reactions) < 2:
            return [self]
        return [self._replace(reactions=(reaction,)) for reaction in self.reactions]

    def edges(self) -> list[tuple[str, str]]:
        """Its edges in the compound graph."""
        forward = [(s, p) for s in self.substrates for p in self.products if s != p]
        return forward + [(p, s) for s, p in forward] if self.reversible else forward


@dataclass(frozen=True, eq=False)
class StepIndex(Frozen, Generic[Item]):
    """Sorted items, such as reaction ids, and the steps that hold each."""

    items: tuple[Item, ...]
    steps: Ints
    starts: Ints
    """``steps[starts[i] : starts[i + 1]]`` hold ``items[i]``."""

    @classmethod
    def of(cls, items_by_step: Iterable[Iterable[Item]]) -> "StepIndex[Item]":
        holders: dict[Item, list[int]] = {}
        for step, held in enumerate(items_by_step):
            for item in held:
                holders.setdefault(item, []).append(step)
        items: tuple[Item, ...] = tuple(sorted(holders))
        steps = np.array([step for item in items for step in holders[item]], dtype=np.int64)
        return cls(items, steps, np.cumsum([0, *(len(holders[item]) for item in items)]))

    @cached_property
    def position(self) -> dict[Item, int]:
        return {item: index for index, item in enumerate(self.items)}

    def holding(self, item: Item) -> Ints:
        """The steps that hold an item; none if it is unknown."""
        if (place := self.position.get(item)) is None:
            return self.steps[:0]
        return self.steps[self.starts[place] : self.starts[place + 1]]

    def steps_with(self, items: Iterable[Item]) -> Ints:
        """The steps that hold any of these items; unknown items hold none."""
        wanted = np.zeros(len(self.items), dtype=bool)
        wanted[[self.position[item] for item in items if item in self.position]] = True
        return np.unique(self.steps[np.repeat(wanted, np.diff(self.starts))])


@dataclass(frozen=True, eq=False)
class Catalogue(Frozen, Common):
    """Distinct steps in sorted order, and what is known of their ids."""

    steps: tuple[Step, ...]
    pathway_names: Mapping[str, str] = field(default_factory=dict)
    reaction_names: Mapping[str, str] = field(default_factory=dict)
    compound_names: Mapping[str, str] = field(default_factory=dict)
    fingerprints: Mapping[str, bytes] = field(default_factory=dict)

    def with_steps(self, steps: Iterable[Step]) -> "Catalogue":
        """The same names and structures around other steps."""
        return replace(self, steps=tuple(sorted(set(steps))))

    def reaction_title(self, id_: str) -> str:
        """Its name. Many have none, and go by their main compounds or their enzyme."""
        if name := self.reaction_names.get(id_):
            return name
        for step in (self.steps[place] for place in self.reactions.holding(id_)):
            if step.substrates and step.products:
                left, right = (
                    " + ".join(self.compound_names.get(each, each) for each in side)
                    for side in (step.substrates, step.products)
                )
                return f"{left} {'↔' if step.reversible else '→'} {right}"
            if step.enzymes:
                return f"EC {', '.join(step.enzymes)}"
        return id_

    def has_content_of(self, other: "Catalogue") -> bool:
        return all(getattr(self, each.name) == getattr(other, each.name) for each in fields(self))

    @classmethod
    def merged(cls, catalogues: Sequence["Catalogue"]) -> "Catalogue":
        """All steps of all catalogues. On a name or a structure, the first one wins."""
        if all(other is catalogues[0] for other in catalogues):
            return catalogues[0]
        last_first = catalogues[::-1]
        return cls(
            tuple(sorted({step for each in catalogues for step in each.steps})),
            {k: v for each in last_first for k, v in each.pathway_names.items()},
            {k: v for each in last_first for k, v in each.reaction_names.items()},
            {k: v for each in last_first for k, v in each.compound_names.items()},
            {k: v for each in last_first for k, v in each.fingerprints.items()},
        )

    @cached_property
    def position(self) -> dict[Step, int]:
        return {step: index for index, step in enumerate(self.steps)}

    @cached_property
    def reactions(self) -> StepIndex[str]:
        return StepIndex.of(step.reactions for step in self.steps)

    @cached_property
    def enzymes(self) -> StepIndex[str]:
        """Complete EC numbers only: a partial one matches nothing."""
        return StepIndex.of([ec for ec in step.enzymes if "-" not in ec] for step in self.steps)

    @cached_property
    def orthologs(self) -> StepIndex[str]:
        return StepIndex.of(step.orthologs for step in self.steps)

    @cached_property
    def edges(self) -> StepIndex[tuple[str, str]]:
        """The edges of the compound graph, as (source, target)."""
        return StepIndex.of(step.edges() for step in self.steps)

    @cached_property
    def compounds(self) -> StepIndex[str]:
        """The nodes of the compound graph: the ends of its edges."""
        return StepIndex.of({end for edge in step.edges() for end in edge} for step in self.steps)

    @property
    def all_compounds(self) -> set[str]:
        """Also those of steps that make no edge."""
        return {compound for step in self.steps for compound in step.substrates + step.products}

    @cached_property
    def pathway_reactions(self) -> StepIndex[tuple[str, str]]:
        """The nodes of all reaction graphs, as (pathway, reaction)."""
        return StepIndex.of(
            [(step.pathway, reaction) for reaction in step.reactions if step.pathway]
            for step in self.steps
        )

    @cached_property
    def digest(self) -> str:
        return content_key(self.steps, self.fingerprints)


def once_a_catalogue(derive: Callable[[Catalogue], T]) -> Callable[[Catalogue], T]:
    """Like a cached property: the result goes when its catalogue does, as an upload's must."""
    name = f"{derive.__module__}.{derive.__name__}"

    @wraps(derive)
    def kept(catalogue: Catalogue) -> T:
        if name not in vars(catalogue):
            vars(catalogue)[name] = derive(catalogue)
        return vars(catalogue)[name]

    return kept
