"""GraphML. NetworkX takes 3 times as long, drops nested graphs and refuses mixed directions."""

from metaphylo.io.cells import heading
from metaphylo.io.files import File
from metaphylo.io.xml_stream import Attributes, XmlStream, has_root
from metaphylo.sources.networks.collector import Collector, Network
from metaphylo.sources.networks.graph_files import HEADINGS, Graph

_ROOT = "graphml"
_TRUTH = {"true": True, "1": True, "false": False, "0": False}


def recognises(file: File) -> bool:
    return has_root(file, _ROOT)


def read(file: File, collector: Collector) -> Network:
    parser = _Parser(XmlStream(file), Graph(collector))
    parser.parse()
    return parser.graph.network("GraphML")


class _Parser:
    def __init__(self, xml: XmlStream, graph: Graph) -> None:
        self.xml, self.graph = xml, graph
        self.headings: dict[str, str] = {}
        self.edge_defaults: dict[str, str] = {}
        self.has_graph = False
        self.open: list[tuple[int, Attributes, dict[str, str]]] = []
        """The keys, nodes and edges being read: line, attributes and data. Nodes can nest."""
        self.heading = ""
        self.text: list[str] = []

    def parse(self) -> None:
        starts = dict.fromkeys(("key", "node", "edge"), self.start_item) | {
            "graph": self.start_graph,
            "hyperedge": self.refuse_hyperedge,
            "data": lambda given: self.start_value(self.headings.get(given.get("key", ""), "")),
            "default": lambda _: self.start_value("default"),
            "NodeLabel": lambda _: self.start_value("label"),  # yEd's
        }
        ends = dict.fromkeys(("data", "default", "NodeLabel"), self.end_value)
        ends |= {"key": self.end_key, "node": self.end_node, "edge": self.end_edge}
        self.xml.parse(_ROOT, starts, ends)

    def start_graph(self, attributes: Attributes) -> None:
        if self.open:
            return
        if self.has_graph:
            raise self.xml.error("a second graph starts; save each network in a file of its own")
        self.has_graph = True
        self.graph.directed = attributes.get("edgedefault", "").strip().lower() == "directed"

    def refuse_hyperedge(self, attributes: Attributes) -> None:
        raise self.xml.error("hyperedges are not read; save them as edges between two nodes")

    def start_item(self, attributes: Attributes) -> None:
        self.open.append((self.xml.line, attributes, {}))

    def start_value(self, heading: str) -> None:
        if self.open and (heading in HEADINGS or heading == "default"):
            self.xml.send_text_to(self.text.append)
            self.heading = heading

    def end_value(self) -> None:
        self.xml.send_text_to(None)
        if (text := " ".join("".join(self.text).split())) and self.open:
            self.open[-1][2].setdefault(self.heading, text)
        self.text.clear()

    def end_key(self) -> None:
        _, attributes, default = self.open.pop()
        id_ = attributes.get("id", "")
        self.headings[id_] = name = heading(attributes.get("attr.name", id_))
        if name in HEADINGS and attributes.get("for") != "node":
            self.edge_defaults.update((name, value) for value in default.values())

    def end_node(self) -> None:
        line, attributes, values = self.open.pop()
        self.graph.add_node(line, attributes.get("id", "").strip(), values)

    def end_edge(self) -> None:
        line, attributes, values = self.open.pop()
        source, target = (attributes.get(end, "").strip() for end in ("source", "target"))
        directed = _TRUTH.get(attributes.get("directed", "").strip().lower())
        self.graph.add_edge(line, source, target, directed, self.edge_defaults | values)
