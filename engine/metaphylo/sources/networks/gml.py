"""GML. NetworkX's reader is not used: it refuses repeated edges and labels, and all but ASCII."""

import html
import re
from collections.abc import Iterator

from metaphylo.io.cells import heading
from metaphylo.io.files import File, quoted
from metaphylo.sources.networks.collector import Collector, Network
from metaphylo.sources.networks.graph_files import HEADINGS, Graph

MAX_DEPTH = 32
_START = re.compile(rb"(?:^|\xbf|\r)[ \t]*graph\s*\[", re.IGNORECASE | re.MULTILINE)
_TOKEN = re.compile(r'#[^\r\n]*|"[^"]*"|[\[\]"]|[^\s\[\]"]+')
_KEYS = HEADINGS | {"id", "source", "target", "directed"}


def recognises(file: File) -> bool:
    return bool(_START.search(file.head))


def read(file: File, collector: Collector) -> Network:
    graph = Graph(collector)
    has_graph = False
    for line, path, values in _lists(file):
        if path == ["graph", "node"]:
            graph.add_node(line, values.get("id", ""), values)
        elif path == ["graph", "edge"]:
            source, target = values.pop("source", ""), values.pop("target", "")
            graph.add_edge(line, source, target, None, values)
        elif path == ["graph"]:
            if has_graph:
                cause = "a second graph starts; save each network in a file of its own"
                raise file.error(cause, line)
            has_graph = True
            graph.directed = values.get("directed") == "1"
    return graph.network("GML")


def _lists(file: File) -> Iterator[tuple[int, list[str], dict[str, str]]]:
    """As each list closes: its first line, the keys that lead to it, and its plain values."""
    text = file.text()
    path: list[str] = []
    open_lists: list[tuple[int, dict[str, str]]] = [(1, {})]
    line, counted = 1, 0
    key = None
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token[0] == "#":
            continue
        line += text.count("\n", counted, match.start())
        counted = match.start()
        if token == '"':
            raise file.error("a quote is never closed", line)
        if key is None and token == "]" and path:
            first_line, values = open_lists.pop()
            yield first_line, path, values
            path.pop()
        elif token == "]" or (key is None and not (token[0].isalpha() or token[0] == "_")):
            raise file.error(f"broken GML: did not expect {quoted(token)}", line)
        elif key is None:
            key = heading(token)
        elif token == "[":
            path.append(key)
            open_lists.append((line, {}))
            key = None
            if len(path) > MAX_DEPTH:
                raise file.error(f"lists are nested more than {MAX_DEPTH} deep", line)
        else:
            if key in _KEYS:
                open_lists[-1][1].setdefault(key, " ".join(html.unescape(token.strip('"')).split()))
            key = None
    if path or key is not None:
        raise file.error("the file is cut short", line)
