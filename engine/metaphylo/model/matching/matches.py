"""What matched and what did not, in words."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from metaphylo.errors import some
from metaphylo.io.files import printable, quoted
from metaphylo.model.matching.spellings import SPECIES_BY_COMMON_NAME, Named

MOST_LISTED = 200
MOST_ADVISED = 25


def titled(organisms: Sequence[Named]) -> str:
    return some((o.id if o.name == o.id else f"{o.id} ({o.name})" for o in organisms), 3)


@dataclass(frozen=True)
class Matches:
    ids: Mapping[str, str]
    """By the name as it was written."""
    unmatched: tuple[str, ...]
    strains: Mapping[str, Named]
    """The organism that was taken for each name that fits several."""
    advice: Callable[[str], str] = field(repr=False, compare=False)
    codes: Mapping[str, Named] = field(default_factory=dict)
    """The names that were read as codes, though they look like words: ``rat``, ``Bos``."""
    twins: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The further models of the genome that a row names."""

    @property
    def names(self) -> dict[str, str]:
        """What each matched organism was called, by its id."""
        return {
            each: name
            for name, id_ in self.ids.items()
            for each in (id_, *self.twins.get(name, ()))
        }

    @property
    def unknown(self) -> str:
        """A sentence on all names that did not match."""
        if len(self.unmatched) > 1:
            return f"Unknown organisms {self._listed()}"
        advice = printable(self.advice(self.unmatched[0]))
        return f"Unknown organism {quoted(self.unmatched[0], 80)}{advice and f'; {advice}'}"

    @property
    def chosen_strains(self) -> str:
        """What was taken for each name that could mean something else."""
        taken = (f"{quoted(name, 80)} is {titled([o])}" for name, o in self.strains.items())
        strains = f"Of several strains, {some(taken, MOST_LISTED)}" if self.strains else ""
        return ". ".join(filter(None, [strains, self.read_as_codes]))

    @property
    def read_as_codes(self) -> str:
        if not self.codes:
            return ""
        read = (f"{quoted(name)} is {each.name}" for name, each in self.codes.items())
        meant = filter(None, (SPECIES_BY_COMMON_NAME.get(o.id) for o in self.codes.values()))
        example = next((f", such as {species}" for species in meant), "")
        return printable(
            f"Read as {'codes' if len(self.codes) > 1 else 'a code'}, {some(read, MOST_ADVISED)}. "
            f"If you mean an animal or a plant, write its species' name{example}"
        )

    def notes(self, unit: str) -> list[str]:
        """``unit`` is what the names are, such as "tips"."""
        return list(
            filter(None, ["" if self.unmatched else self._count(unit), self.chosen_strains])
        )

    def warnings(self, unit: str, expected: Collection[str] = ()) -> list[str]:
        """On names without an organism, and on ``expected`` organisms without a name."""
        sentences = [f"{self._count(unit)}. Left out: {self._listed()}"] if self.unmatched else []
        matched = self.names
        if absent := [id_ for id_ in expected if id_ not in matched]:
            sentences.append(
                f"has no {unit.removesuffix('s')} for {len(absent):,} of the {len(expected):,} "
                f"organisms: {printable(some(absent, MOST_ADVISED))}"
            )
        return sentences

    def _count(self, unit: str) -> str:
        total = len(self.ids) + len(self.unmatched)
        return f"{len(self.ids):,} of {total:,} {unit} match an organism"

    def _listed(self) -> str:
        advice = {name: self.advice(name) for name in self.unmatched[:MOST_ADVISED]}
        names = (
            quoted(name, 80) + (f" ({advice[name]})" if advice.get(name) else "")
            for name in self.unmatched
        )
        return printable(some(names, MOST_LISTED))
