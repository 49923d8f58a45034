"""What all network formats share: the filters, and edges without repeats or self-loops."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from metaphylo.errors import InputError, some
from metaphylo.io.cells import id_problem, is_blank, number
from metaphylo.io.files import File, id_from_name, printable, quoted
from metaphylo.sources.networks.graphs import Edge, edge

MAX_EDGES = 2_000_000
SCORE_HEADINGS = ("combinedscore", "score", "confidence", "confidencescore", "miscore", "weight")
KIND_HEADINGS = ("experimentalsystemtype", "interactiontype", "interaction", "type", "relation")
_MAX_REMEMBERED_SCORES = 10_000
_NO_NODE = frozenset({"", "-", "#N/A"})
_NOT_PHYSICAL = re.compile(
    r"^g[il]$|genetic|synthetic|suppress|epista|phenotyp|co-?locali|co-?express|functional|predict"
)
_PHYSICAL = re.compile(r"^(pp|pd|ppi)$|physical|direct interaction|bind|complex|mi:\d{4}")

Species = tuple[str, ...]
"""An NCBI taxon id, then any names."""


@dataclass(frozen=True)
class Filters:
    min_score: float | None = None
    physical_only: bool = False
    organism: str | None = None
    """An NCBI taxon id or a name. Both partners must be of it."""

    def __post_init__(self) -> None:
        if self.min_score is not None and not math.isfinite(self.min_score):
            raise InputError(f"The least score must be a number, not {self.min_score}")


@dataclass(frozen=True)
class Network:
    file: str
    organism: str
    format: str
    edges: frozenset[Edge] = field(repr=False)
    names: Mapping[str, str] = field(repr=False)
    """Of the nodes that have a name besides their label."""
    records: int
    """The interactions in the file, repeats and filtered ones included."""
    used: int
    notes: tuple[str, ...]

    @cached_property
    def nodes(self) -> frozenset[str]:
        return frozenset(node for each in self.edges for node in each[:2])


@lru_cache(maxsize=256)
def is_physical(kind: str) -> bool | None:
    """From a type of interaction; nothing if that does not tell."""
    kind = kind.strip().casefold()
    return False if _NOT_PHYSICAL.search(kind) else bool(_PHYSICAL.search(kind)) or None


class Collector:
    """Takes one file's interactions and gives its network."""

    def __init__(self, file: File, filters: Filters) -> None:
        self.file, self.filters = file, filters
        self.least = filters.min_score
        """On the file's own scale."""
        self.too_low: set[str] = set()
        """Scores known to fail, as written. A reader may just count such rows in `records`."""
        self.records = 0
        self.notes: list[str] = []
        self._wanted = " ".join(str(filters.organism or "").casefold().split())
        self._edges: set[Edge] = set()
        self._nodes: dict[str, str] = {}
        self._used = self._halves = 0
        self._best = -math.inf
        self._unobeyed: set[str] = set()
        self._species_seen: Counter[Species] = Counter()
        self._species_kept: Counter[Species] = Counter()
        self._is_wanted: dict[Species, bool] = {}

    def add(
        self,
        line: int,
        source: str,
        target: str,
        *,
        directed: bool = False,
        score: str | None = None,
        kind: str | None = None,
        species: tuple[Species, Species] | None = None,
    ) -> None:
        """``None`` says that the file has no such column; an empty value fails its filter."""
        self.records += 1
        if not (self._of_organism(species) and self._scores(score, line) and self._binds(kind)):
            return
        source, target = source.strip(), target.strip()
        if source in _NO_NODE or target in _NO_NODE:
            self._halves += 1
        elif source != target:
            self._edges.add(edge(self._node(source, line), self._node(target, line), not directed))
            self._used += 1
            for each in species or ():
                self._species_kept[each] += 1
            if len(self._edges) > MAX_EDGES:
                raise self.file.error(
                    f"more than {MAX_EDGES:,} edges, the limit for one network; filter it by "
                    "score or organism",
                    line,
                )

    def network(
        self,
        format_: str,
        names: Mapping[str, str] | None = None,
        labels: Mapping[str, str] | None = None,
    ) -> Network:
        """``labels`` replaces the ids that the edges were added with; ``names`` is by those ids."""
        if not self._edges:
            raise self.file.error(self._why_empty())
        label = {node: (labels or {}).get(node, node) for node in self._nodes.values()}
        edges = frozenset(self._edges)
        if labels:
            edges = frozenset(edge(label[a], label[b], both) for a, b, both in edges)
        named = {label[node]: name for node in label if (name := (names or {}).get(node))}
        notes = (*self.notes, *self._remarks(sorted(label.values())))
        file = self.file.name
        return Network(
            file, id_from_name(file), format_, edges, named, self.records, self._used, notes
        )

    def _node(self, label: str, line: int) -> str:
        if label not in self._nodes:
            if problem := id_problem(label):
                raise self.file.error(f"the node {problem}", line)
            self._nodes[label] = unicodedata.normalize("NFC", label)
        return self._nodes[label]

    def _scores(self, score: str | None, line: int) -> bool:
        if self.least is None:
            return True
        if score is None:
            self._unobeyed.add("score")
            return True
        if (value := number(score)) is None:
            if not is_blank(score.strip()):
                raise self.file.error(f"the score {quoted(score)} is not a number", line)
            return False
        self._best = max(self._best, value)
        if value < self.least and len(self.too_low) < _MAX_REMEMBERED_SCORES:
            self.too_low.add(score)
        return value >= self.least

    def _binds(self, kind: str | None) -> bool:
        if not self.filters.physical_only:
            return True
        if kind is None:
            self._unobeyed.add("physical")
        return kind is None or bool(is_physical(kind))

    def _of_organism(self, species: tuple[Species, Species] | None) -> bool:
        if not self._wanted:
            return True
        if species is None:
            self._unobeyed.add("organism")
            return True
        for each in species:
            self._species_seen[each] += 1
            if each not in self._is_wanted:
                self._is_wanted[each] = any(
                    f"{name.casefold()} ".startswith(f"{self._wanted} ") for name in each
                )
        return self._is_wanted[species[0]] and self._is_wanted[species[1]]

    def _why_empty(self) -> str:
        if self._species_seen and not any(self._is_wanted.values()):
            return (
                f"has no interaction of the organism {quoted(str(self.filters.organism))}; it has "
                f"{_commonest(self._species_seen)}"
            )
        if self.records and self.least is not None and "score" not in self._unobeyed:
            if self._best == -math.inf:
                return "its interactions have no scores, so none passes the score filter"
            if self._best < self.least:
                return f"no interaction scores {self.least:g} or more; the best has {self._best:g}"
        if self.records and self.filters != Filters():
            return f"none of its {self.records:,} interactions passes the filters"
        return "has no edge between two different nodes"

    def _remarks(self, labels: list[str]) -> list[str]:
        lacks = {"score": "scores", "physical": "types of interaction", "organism": "taxon ids"}
        remarks = [
            f"the {name} filter was not applied: the file gives no {lacks[name]} for it"
            for name in sorted(self._unobeyed)
        ]
        if self._halves:
            remarks.append(f"left out {self._halves:,} rows that name only one node")
        if len({taxon for taxon, *_ in self._species_kept}) > 1:
            mixed = _commonest(self._species_kept)
            remarks.append(f"mixes the organisms {mixed}, of which the organism filter keeps one")
        spellings: dict[str, str] = {}
        for label in labels:
            if (other := spellings.setdefault(label.casefold(), label)) != label:
                return [*remarks, f"{quoted(other)} and {quoted(label)} count as two nodes"]
        return remarks


def _commonest(counts: Counter[Species]) -> str:
    ranked = sorted(counts, key=lambda species: (-counts[species], species))
    names = {each[0]: f" {each[-1]}" for each in ranked[::-1] if len(each) > 1}
    taxa = dict.fromkeys(each[0] for each in ranked)
    return printable(some((f"{taxon}{names.get(taxon, '')}"[:80] for taxon in taxa), 3))
