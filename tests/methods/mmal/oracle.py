"""MMAL written plainly from its definition, with NetworkX and scikit-learn."""

import itertools
import warnings
from dataclasses import replace
from functools import cache

import networkx as nx
import numpy as np
from sklearn.cluster import AffinityPropagation
from sklearn.exceptions import ConvergenceWarning

UNITS = 10**7


def reaction_graphs(dataset, pathway):
    """{organism: graph}; a node carries its enzymes, inputs and outputs."""
    steps = {i: step for i, step in enumerate(dataset.catalogue.steps) if step.pathway == pathway}
    whole = nx.DiGraph()
    for reaction in {reaction for step in steps.values() for reaction in step.reactions}:
        drawn = [step for step in steps.values() if reaction in step.reactions]
        whole.add_node(
            reaction,
            enzymes={enzyme for step in drawn for enzyme in step.enzymes},
            inputs={compound for step in drawn for compound in step.substrates},
            outputs={compound for step in drawn for compound in step.products},
            reversible=any(step.reversible for step in drawn),
        )
    for (u, one), (v, other) in itertools.permutations(whole.nodes(data=True), 2):
        if one["outputs"] & other["inputs"]:
            whole.add_edge(u, v)
            if one["reversible"] and other["reversible"]:
                whole.add_edge(v, u)
    return {
        id_: whole.subgraph(r for i, step in steps.items() if has[i] for r in step.reactions).copy()
        for id_, has in zip(dataset.ids, dataset.has_step(), strict=True)
    }


def similarity_function(graphs, fingerprints, weights=(0.4, 0.3, 0.3)):
    """S(u, v), rounded to 7 decimals, in ten-millionths."""
    nodes = {u: data for graph in graphs.values() for u, data in graph.nodes(data=True)}

    def leading_digits(one, other):
        pairs = zip(one.split("."), other.split("."), strict=False)
        return len(list(itertools.takewhile(lambda pair: pair[0] == pair[1] != "-", pairs)))

    @cache
    def tanimoto(one, other):
        if one == other:
            return 1
        if one not in fingerprints or other not in fingerprints:
            return 0
        a, b = int.from_bytes(fingerprints[one]), int.from_bytes(fingerprints[other])
        return (a & b).bit_count() / (a | b).bit_count()

    @cache
    def similarity(u, v):
        def over_pairs(measure, field):
            return [measure(a, b) for a in nodes[u][field] for b in nodes[v][field]] or [0]

        inputs, outputs = over_pairs(tanimoto, "inputs"), over_pairs(tanimoto, "outputs")
        value = (
            weights[0] * max(over_pairs(leading_digits, "enzymes")) / 4
            + weights[1] * sum(inputs) / len(inputs)
            + weights[2] * sum(outputs) / len(outputs)
        )
        return round(round(value * 1e12), -5) // 10**5

    return similarity


def greedy_matching(nodes, graph, similarity):
    matching = {}
    pairs = itertools.product(nodes, graph)
    for a, v in sorted(pairs, key=lambda pair: (-similarity(*pair), pair[0] != pair[1], pair)):
        if a not in matching and v not in matching.values():
            matching[a] = v
    return matching


def clusters(affinity, seed):
    model = AffinityPropagation(
        affinity="precomputed", damping=0.9, max_iter=1000, random_state=seed
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "All samples have mutually equal")
        warnings.simplefilter("error", ConvergenceWarning)
        try:
            return model.fit(affinity).labels_.tolist()
        except ConvergenceWarning:
            return [0] * len(affinity)


class Alignment:
    def __init__(self, graphs, fingerprints, seed, weights=(0.4, 0.3, 0.3)):
        similarity = similarity_function(graphs, fingerprints, weights)
        self.graphs = graphs
        self.largest = min(graphs, key=lambda id_: (-len(graphs[id_]), sorted(graphs[id_])))
        self.nodes = sorted(graphs[self.largest])
        self.matchings = {
            id_: greedy_matching(self.nodes, graph, similarity) for id_, graph in graphs.items()
        }

        def entry(a, b):
            terms = [(a, b), (b, a), (a, a), (b, b)]
            total = sum(
                similarity(x, m[y]) for m in self.matchings.values() for x, y in terms if y in m
            )
            return total / (2 * UNITS)

        self.affinity = np.array([[entry(a, b) for b in self.nodes] for a in self.nodes])
        self.labels = clusters(self.affinity, seed)

    def modules(self):
        return [
            {node for node, own in zip(self.nodes, self.labels, strict=True) if own == label}
            for label in sorted(set(self.labels))
        ]

    def edges(self, organism, module):
        """An organism's edges in a module, named by Gmax's nodes."""
        node_of = {v: a for a, v in self.matchings[organism].items() if a in module}
        edges = self.graphs[organism].edges
        return {(node_of[u], node_of[v]) for u, v in edges if u in node_of and v in node_of}

    def common_parts(self, first, second, module):
        common = nx.DiGraph(self.edges(first, module) & self.edges(second, module))
        return [set(common.edges(part)) for part in nx.weakly_connected_components(common)]

    def fullest_module(self, first, second):
        matched = [self.matchings[id_].keys() for id_ in (first, second)]
        return max(self.modules(), key=lambda module: sum(len(module & own) for own in matched))

    def score(self, first, second, all_modules=False):
        modules = self.modules() if all_modules else [self.fullest_module(first, second)]
        common = sum(max(map(len, self.common_parts(first, second, m)), default=0) for m in modules)
        most = max(self.graphs[id_].number_of_edges() for id_ in (first, second))
        return common / most if most else 0


def distances(
    dataset,
    seed,
    enzyme_weight=0.4,
    input_weight=0.3,
    output_weight=0.3,
    all_modules=False,
    share=0.5,
    graphs_by_pathway=None,
):
    if graphs_by_pathway is None:
        pathways = sorted({step.pathway for step in dataset.catalogue.steps} - {""})
        graphs_by_pathway = {pathway: reaction_graphs(dataset, pathway) for pathway in pathways}
    weights = (enzyme_weight, input_weight, output_weight)
    scores = []
    for graphs in graphs_by_pathway.values():
        having = {id_: graph for id_, graph in graphs.items() if len(graph)}
        if having and len(having) / len(graphs) >= share:
            alignment = Alignment(having, dataset.catalogue.fingerprints, seed, weights)
            scores.append(
                [
                    [
                        alignment.score(a, b, all_modules) if a in having and b in having else 0
                        for b in dataset.ids
                    ]
                    for a in dataset.ids
                ]
            )
    matrix = 1 - np.mean(scores, axis=0)
    np.fill_diagonal(matrix, 0)
    return matrix


def only(view, pathways):
    return replace(view, pathways={id_: view.pathways[id_] for id_ in pathways})
