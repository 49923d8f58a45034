import random

import networkx as nx
import pytest

from metaphylo.errors import InputError
from metaphylo.io.files import File
from metaphylo.sources import networks
from metaphylo.sources.networks import Filters, collector, dataset_from_networks


def read(text, name="net.txt", **filters):
    file = File.of(name, text.encode())
    assert networks.recognises(file)
    (network,) = networks.read(file, Filters(**filters))
    return network


def pairs(network):
    return {f"{a}{'-' if both else '>'}{b}" for a, b, both in network.edges}


@pytest.mark.parametrize(
    ("name", "filters", "nodes", "edges"),
    [
        ("yeast-fly/bakers.s.tsv.gz", {}, 6474, 69998),
        ("yeast-fly/fly.s.tsv.gz", {}, 11226, 42170),
        ("formats/string-links-detailed.txt", {}, 15, 14),
        ("formats/string-links-detailed.txt", {"min_score": 400}, 5, 4),
        ("formats/string-links-detailed.txt", {"min_score": 0.7, "organism": "10090"}, 3, 2),
        ("formats/9606.protein.links.full.v11.5.txt.gz", {}, 10, 9),
        ("formats/9606.protein.links.full.v11.5.txt.gz", {"min_score": 400}, 3, 2),
        ("formats/biogrid.tab3.txt", {}, 99, 50),
        ("formats/biogrid.tab3.txt", {"physical_only": True}, 48, 24),
        ("formats/biogrid.tab3.txt", {"organism": "homo sapiens"}, 34, 17),
        ("formats/intact-10075675.mitab.txt", {"physical_only": True, "organism": "9606"}, 3, 2),
        ("formats/galFiltered.sif", {}, 330, 358),
        ("formats/galFiltered.gml", {}, 331, 361),
        ("formats/atted.graphml", {}, 41, 118),
    ],
)
def test_real_files(shared_data, name, filters, nodes, edges):
    file = File.read(shared_data / "interactions" / name)
    (network,) = networks.read(file, Filters(**filters))
    assert len(network.nodes) == nodes
    assert len({frozenset(edge[:2]) for edge in network.edges}) == edges


@pytest.mark.parametrize(
    "text",
    [
        "p1\tp2\np2\tp3\np2\tp1\np4\tp4\n",
        "\ufeffp1  p2\r\n\r\np2 p3\r\n",
        "# a comment\nMy own network\np1,p2\np2,p3\n",
        "Exported;2020\n\nScore;Protein A;Protein B\n0,5;p1;p2\n0,7;p3;p2\n",
        "p1;p2;0,5\np2;p3;0,7\n",
        "left\tright\tcor\np1\tp2\t0.5\np2\tp3\t-0.2\n",
        'source,target,note\np1,p2,"two\nlines"\nsource,target,note\np2,p3,x\n',
        '"from" "to"\n"1" "p1" "p2"\n"2" "p2" "p3"\n',
        "p1 p2 {'weight': 1, 'x': 2}\np2 p3 {'weight': 1, 'x': 2}\n",
        "p1\tp2\tpp\np2\tp3\tpp\n",
        "p2 pp p1 p3\nlone\n",
        "p1\tinteracts with\tp2\np2\tinteracts with\tp3\n",
    ],
)
def test_ways_to_write_one_network(text):
    assert pairs(read(text)) == {"p1-p2", "p2-p3"}


def test_labels_stay_text_and_may_look_like_headings():
    assert pairs(read("nan\t001\n001\tNA\n")) == {"001-nan", "001-NA"}
    assert pairs(read("gene1 gene2\ngene2 gene3\n")) == {"gene1-gene2", "gene2-gene3"}
    assert pairs(read("sp|A sp|B\nsp|B sp|C\n")) == {"sp|A-sp|B", "sp|B-sp|C"}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("write", [nx.write_graphml, nx.write_gml, nx.write_weighted_edgelist])
def test_what_networkx_writes_comes_back(tmp_path, seed, write):
    directed = seed % 2 == 1 and write is not nx.write_weighted_edgelist
    graph = nx.relabel_nodes(nx.gnm_random_graph(15, 30, seed, directed), lambda n: f"é&{n}")
    rng = random.Random(seed)
    nx.set_edge_attributes(graph, {edge: rng.random() for edge in graph.edges}, "weight")
    write(graph, tmp_path / "g")
    (network,) = networks.read(File.read(tmp_path / "g"), Filters(min_score=0.5))
    kept = [(a, b) for a, b, weight in graph.edges(data="weight") if weight >= 0.5]
    assert network.edges == {(*(e if directed else sorted(e)), not directed) for e in kept}


def test_serial_ids_give_way_to_names_and_edges_may_say_their_direction():
    nodes = "".join(f'<node id="{n}"><data key="k">{"abc"[n]}</data></node>' for n in range(3))
    text = (
        f'<graphml><key id="k" attr.name="shared name"/><graph edgedefault="directed">{nodes}'
        '<edge source="1" target="0"/><edge source="1" target="2" directed="false"/>'
        "</graph></graphml>"
    )
    assert pairs(read(text)) == {"b>a", "b-c"}
    assert pairs(read("Source,Target,Type\nb,a,Directed\nb,c,Undirected\n")) == {"b>a", "b-c"}


def mitab(a, b, kind="physical association", score="-", taxon=9606, negative="false"):
    cells = ["-"] * 42
    cells[:2] = f"intact:EBI-1{a}|uniprotkb:{a}", f"uniprotkb:{b}"
    cells[9:12] = "taxid:9606(human)", f"taxid:{taxon}", f'psi-mi:"MI:0000"({kind})'
    cells[14], cells[35] = score, negative
    return "\t".join(cells) + "\n"


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, {"A-B", "A-C", "A-D"}),
        ({"physical_only": True}, {"A-B", "A-D"}),
        ({"min_score": 0.5}, {"A-C"}),
        ({"organism": "9606"}, {"A-B", "A-C"}),
    ],
)
def test_mitab_filters_and_negative_results(filters, expected):
    text = (
        mitab("A", "B", score="author score:9|intact-miscore:0.4")
        + mitab("A", "C", "synthetic genetic interaction", "intact-miscore:0.5")
        + mitab("A", "D", taxon=10090)
        + mitab("A", "E", negative="true")
    )
    assert pairs(read(text, **filters)) == expected


@pytest.mark.parametrize("least", [700, 0.7])
@pytest.mark.parametrize("scores", [("699", "700"), ("0.699", "0.700")])
def test_string_scores_on_either_scale(least, scores):
    text = "protein1 protein2 combined_score\n9.a 9.b {0}\n9.b 9.a {0}\n9.b 9.c {1}\n"
    network = read(text.format(*scores), min_score=least)
    assert (pairs(network), network.records) == ({"9.b-9.c"}, 3)


def test_a_filter_that_cannot_be_obeyed_is_reported():
    network = read("a b\nb c\n", min_score=1, physical_only=True, organism="9606")
    (report,) = dataset_from_networks([network])[1]
    for name in "score", "physical", "organism":
        assert f"the {name} filter was not applied" in report.problem


@pytest.mark.parametrize(
    ("text", "filters", "message"),
    [
        ("a\tb\nb\tc\nd\n", {}, "line 3: an edge needs two nodes"),
        ("a,b\nb,c\nc,d,e\n", {}, "line 3: 3 cells"),
        ('from,to\na,"b\nb,c\nc,d"\n', {}, "line 2: a quote is never closed"),
        ("from,to,score\na,b,high\n", {"min_score": 1}, "line 2: the score 'high'"),
        ("a b 1\nb c 2\n", {"min_score": 3}, "the best has 2"),
        (mitab("A", "B"), {"organism": "7227"}, "it has 9606 human"),
        ("graph [\nnode [ id 1 ]\nedge [ source 1 target 2 ] ]", {}, "line 3: .* '2'"),
        ("graph [ node [ id 1", {}, "cut short"),
        ("graph [" + " a [" * 100, {}, "nested"),
        ("<graphml>" + "<a>" * 1000, {}, "nested"),
        ('<!DOCTYPE graphml [<!ENTITY a "b">]><graphml/>', {}, "entities are never read"),
    ],
)
def test_a_defect_is_named(text, filters, message):
    with pytest.raises(InputError, match=f"net.txt.*{message}"):
        read(text, **filters)


@pytest.mark.parametrize(
    "text",
    [
        "These are my files.\nThey came from the lab.\n",
        "g1\tK00001\ng2\tK00002\n",
        "bin1,12\nbin2,40\n",
        "bin1\tsoil\nbin2\tgut\n",
        ">p1 first\nMKV\n",
    ],
)
def test_other_text_is_no_network(text):
    assert not networks.recognises(File.of("notes.txt", text.encode()))


def test_too_many_edges_are_refused(monkeypatch):
    monkeypatch.setattr(collector, "MAX_EDGES", 2)
    with pytest.raises(InputError, match="line 3: more than 2 edges"):
        read("a b\nb c\nc d\n")


def test_a_dataset_has_both_directions():
    found = [
        read("y1 y2\ny2 y3\n", "yeast.edges"),
        read("f1 f2\nf2 f3\n", "fly.edges.gz"),
    ]
    dataset, _ = dataset_from_networks(found)
    assert dataset.ids == ("fly", "yeast")
    assert dataset.count(dataset.catalogue.edges).tolist() == [4, 4]
    assert dataset_from_networks(found[::-1])[0].digest == dataset.digest


@pytest.mark.parametrize(
    "text",
    [
        "Title\nsource,target,score\na,b,1\nb,c,2\n",
        "protein1 protein2 combined_score\n9.a 9.b 700\n9.b 9.c 100\n",
        "a pp b c\nb pd c\n",
        "x\ty\tz\np1\tp2\t1\np2\tp3\t2\n",
        "BioGRID ID Interactor A\tBioGRID ID Interactor B\tScore\n1\t2\t3\n",
        mitab("A", "B", score="score:2"),
        'graph [ node [ id 1 label "a" ] node [ id 2 ] edge [ source 1 target 2 ] ]',
        '<graphml><node id="a"/><node id="b"/><edge source="a" target="b"/></graphml>',
    ],
)
def test_a_damaged_file_gives_a_network_or_one_line(text):
    rng = random.Random(0)
    for _ in range(300):
        damaged = text
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(damaged) + 1)
            insert = rng.choice(["", "", *'\n\t ,"#[]-1\r'])
            damaged = damaged[:place] + insert + damaged[place + rng.choice([0, 1, 2, 9, 99]) :]
        try:
            (network,) = networks.read(File.of("net", damaged.encode()), Filters(min_score=1))
        except InputError as error:
            assert str(error).startswith("net") and str(error).isprintable()
        else:
            assert network.edges and all(a and b and a != b for a, b, _ in network.edges)
