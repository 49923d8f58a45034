"""Reading one KGML file. Biopython takes 3 times as long, and confuses compounds drawn as one."""

import re
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial

from metaphylo.io.cells import id_problem
from metaphylo.io.files import File, quoted
from metaphylo.io.xml_stream import Attributes, XmlStream, has_root
from metaphylo.model.catalogue import Step

NAME = "KGML"
MAX_BYTES = 32 << 20
MAX_DEPTH = 16
MAX_IDS = 100
"""Of one reaction's substrates, products or reaction ids."""
_ROOT = "pathway"
_REFERENCES = ("ec", "ko", "rn", "map")
_OVERVIEWS = ("011", "012", "013")
_ENZYME = re.compile(r"(?:ec:)?(\d\.[\d-]+\.[\d-]+\.[\w-]+)")
_ORTHOLOG = re.compile(r"(?:ko:)?(K\d{5})")


@dataclass(frozen=True)
class PathwayMap:
    """One KGML file."""

    file: str
    organism: str
    """KEGG's code for it. For a reference map, the kind: ``ec`` or ``ko``."""
    pathway: str
    title: str
    steps: tuple[Step, ...]
    """One for each ``<reaction>``, repeats included."""
    genes: Mapping[str, tuple[str, ...]]
    """By reaction id, in an organism's map."""
    named: frozenset[str]
    """All reaction ids on the map, also those of enzymes that the organism lacks."""

    @property
    def is_reference(self) -> bool:
        return self.organism in _REFERENCES

    @property
    def is_overview(self) -> bool:
        """Overview maps repeat the others, and are left out."""
        return self.pathway.startswith(_OVERVIEWS)


def recognises(file: File) -> bool:
    return has_root(file, _ROOT)


def read(file: File) -> Iterator[PathwayMap]:
    yield parse(file)


def parse(file: File) -> PathwayMap:
    file.check_size(MAX_BYTES, "one KGML file")
    return _Parser(file).parse()


@dataclass
class _Reaction:
    entry: str
    ids: tuple[str, ...]
    reversible: bool
    sides: dict[str, list[str]] = field(default_factory=lambda: {"substrate": [], "product": []})


class _Parser:
    def __init__(self, file: File) -> None:
        self.file, self.xml = file, XmlStream(file, MAX_DEPTH, names_dtd=True)
        self.organism = self.pathway = self.title = ""
        self.names_by_entry: dict[str, str] = {}
        self.names_by_reactions: dict[tuple[str, ...], list[str]] = {}
        self.reactions: list[_Reaction] = []
        self.sides: dict[str, list[str]] = {}
        """Of the reaction being read."""

    def parse(self) -> PathwayMap:
        starts: dict[str, Callable[[Attributes], None]] = {
            _ROOT: self.start_pathway,
            "entry": self.start_entry,
            "reaction": self.start_reaction,
            "substrate": partial(self.start_compound, "substrate"),
            "product": partial(self.start_compound, "product"),
        }
        self.xml.parse(_ROOT, starts, {"reaction": self.end_reaction})
        steps = []
        genes: dict[str, set[str]] = {}
        expanded = 0
        for reaction in self.reactions:
            names = self.names_for(reaction)
            # Many reactions can point to one long entry.
            if (expanded := expanded + (len(names) + 1) * len(reaction.ids)) > MAX_BYTES:
                raise self.file.error(f"its reactions name over {MAX_BYTES >> 20} MB of enzymes")
            enzymes, orthologs, own_genes = _catalysts(names)
            substrates, products = map(tuple, reaction.sides.values())
            sides = substrates, products, reaction.reversible
            steps.append(_step(self.pathway, reaction.ids, enzymes, orthologs, *sides))
            for id_ in reaction.ids if own_genes else ():
                genes.setdefault(id_, set()).update(own_genes)
        named = frozenset().union(*self.names_by_reactions, *(r.ids for r in self.reactions))
        listed = {id_: tuple(sorted(own)) for id_, own in genes.items()}
        return PathwayMap(
            self.file.name, self.organism, self.pathway, self.title, tuple(steps), listed, named
        )

    def names_for(self, reaction: _Reaction) -> str:
        """Its entry's names. In old and in edited files, only the reaction ids link the two."""
        if reaction.entry in self.names_by_entry:
            return self.names_by_entry[reaction.entry]
        return " ".join(self.names_by_reactions.get(reaction.ids, ()))

    def start_entry(self, attributes: Attributes) -> None:
        if attributes.get("type") in ("compound", "map"):
            return
        names = attributes.get("name", "")
        if "id" in attributes:
            self.names_by_entry[attributes["id"]] = names
        if ids := _ids(attributes.get("reaction", "")):
            self.names_by_reactions.setdefault(ids, []).append(names)

    def start_reaction(self, attributes: Attributes) -> None:
        direction = attributes.get("type", "").strip().lower()
        if direction not in ("reversible", "irreversible"):
            raise self.xml.error("a reaction's type must be reversible or irreversible")
        ids = self.ids_of("reaction", attributes)
        self.reactions.append(_Reaction(attributes.get("id", ""), ids, direction == "reversible"))
        self.sides = self.reactions[-1].sides

    def end_reaction(self) -> None:
        self.sides = {}

    def start_compound(self, tag: str, attributes: Attributes) -> None:
        if (side := self.sides.get(tag)) is not None:
            # Several ids are synonyms. In sorted order, a C number comes before D and G numbers.
            side.append(self.ids_of(tag, attributes)[0])
            if len(side) > MAX_IDS:
                raise self.xml.error(f"a reaction has more than {MAX_IDS} {tag}s")

    def start_pathway(self, attributes: Attributes) -> None:
        self.organism = attributes.get("org", "").strip()
        number = attributes.get("number", "").strip()
        if problem := id_problem(self.organism):
            raise self.xml.error(f"the pathway's org {problem}")
        if not re.fullmatch(r"[0-9]{1,5}", number):
            raise self.xml.error(f"the pathway's number must be five digits, not {quoted(number)}")
        self.pathway = number.zfill(5)
        self.title = " ".join(attributes.get("title", "").split())

    def ids_of(self, tag: str, attributes: Attributes) -> tuple[str, ...]:
        ids = _ids(attributes.get("name", ""))
        if not 0 < len(ids) <= MAX_IDS:
            raise self.xml.error(f"a {tag}'s name must hold 1 to {MAX_IDS} ids")
        return ids


def _ids(names: str) -> tuple[str, ...]:
    """Sorted, and without prefixes such as ``rn:``."""
    return tuple(sorted({sys.intern(name.rpartition(":")[2]) for name in names.split()} - {""}))


def _catalysts(names: str) -> tuple[frozenset[str], frozenset[str], frozenset[str]]:
    """The EC numbers, KOs and genes among an entry's names."""
    enzymes, orthologs, genes = set(), set(), set()
    for name in names.split():
        if enzyme := _ENZYME.fullmatch(name):
            enzymes.add(enzyme[1])
        elif ortholog := _ORTHOLOG.fullmatch(name):
            orthologs.add(ortholog[1])
        elif name != "undefined" and not name.startswith("rn:"):
            genes.add(name)
    return frozenset(enzymes), frozenset(orthologs), frozenset(genes)


@lru_cache(maxsize=1 << 14)
def _step(
    pathway: str,
    reactions: tuple[str, ...],
    enzymes: frozenset[str],
    orthologs: frozenset[str],
    substrates: tuple[str, ...],
    products: tuple[str, ...],
    reversible: bool,
) -> Step:
    """Organisms' maps repeat each other, so they share their steps in memory."""
    return Step.of(
        pathway=pathway,
        reactions=reactions,
        enzymes=enzymes,
        orthologs=orthologs,
        substrates=substrates,
        products=products,
        reversible=reversible,
    )
