"""What GraphML and GML share: declared nodes, and edges that refer to them."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from metaphylo.errors import some
from metaphylo.io.files import quoted
from metaphylo.sources.networks.collector import (
    KIND_HEADINGS,
    MAX_EDGES,
    SCORE_HEADINGS,
    Collector,
    Network,
    is_physical,
)

_LABEL_HEADINGS = ("label", "name", "sharedname")
HEADINGS = frozenset({*_LABEL_HEADINGS, *SCORE_HEADINGS, *KIND_HEADINGS})
"""The attributes that are read."""
_SERIAL = re.compile(r"-?\d+|n\d+(::n\d+)*")


class _Link(NamedTuple):
    line: int
    source: str
    target: str
    directed: bool | None
    values: dict[str, str]


@dataclass
class Graph:
    collector: Collector
    directed: bool = False
    """For the edges that do not say."""
    _nodes: dict[str, dict[str, str]] = field(default_factory=dict)
    _links: list[_Link] = field(default_factory=list)

    def add_node(self, line: int, id_: str, values: dict[str, str]) -> None:
        if not id_ or id_ in self._nodes:
            cause = f"two nodes have the id {quoted(id_)}" if id_ else "a node has no id"
            raise self.collector.file.error(cause, line)
        self._nodes[id_] = values
        self._check_size(line)

    def add_edge(
        self, line: int, source: str, target: str, directed: bool | None, values: dict[str, str]
    ) -> None:
        if not source or not target:
            raise self.collector.file.error("an edge lacks its source or its target", line)
        self._links.append(_Link(line, source, target, directed, values))
        self._check_size(line)

    def network(self, format_: str) -> Network:
        labels = self._labels()
        given = {heading for link in self._links for heading in link.values}
        score = next((each for each in SCORE_HEADINGS if each in given), None)
        kind = next(filter(self._tells_physical, (*KIND_HEADINGS, "label")), None)
        for line, source, target, directed, values in self._links:
            for end in source, target:
                if end not in labels:
                    cause = f"an edge names the node {quoted(end)}, which is not declared"
                    raise self.collector.file.error(cause, line)
            self.collector.add(
                line,
                labels[source],
                labels[target],
                directed=self.directed if directed is None else directed,
                score=score and values.get(score, ""),
                kind=kind and values.get(kind, ""),
            )
        if shared := sorted(label for label, n in Counter(labels.values()).items() if n > 1):
            examples = some(map(quoted, shared), 2)
            self.collector.notes.append(f"nodes with one label count as one: {examples}")
        names = {
            labels[id_]: name
            for id_, values in self._nodes.items()
            for heading in _LABEL_HEADINGS
            if (name := values.get(heading)) and name != labels[id_]
        }
        return self.collector.network(format_, names)

    def _labels(self) -> dict[str, str]:
        """The ids, unless they only number the nodes, as those of Cytoscape and igraph do."""
        choices = [{id_: id_ for id_ in self._nodes}] + [
            {id_: values.get(heading) or id_ for id_, values in self._nodes.items()}
            for heading in _LABEL_HEADINGS
        ]
        named = (each for each in choices if not all(map(_SERIAL.fullmatch, each.values())))
        return next(named, next((each for each in choices if each != choices[0]), choices[0]))

    def _tells_physical(self, heading: str) -> bool:
        return any(
            is_physical(link.values[heading]) is not None
            for link in self._links
            if heading in link.values
        )

    def _check_size(self, line: int) -> None:
        if max(len(self._nodes), len(self._links)) > MAX_EDGES:
            cause = f"more than {MAX_EDGES:,} nodes or edges, the limit for one network"
            raise self.collector.file.error(cause, line)
