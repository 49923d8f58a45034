import io
import os
import re
import subprocess
from xml.etree import ElementTree

import dendropy
import numpy as np
import pandas as pd
import pytest
import skbio
from Bio import Phylo
from Bio.Nexus.Nexus import safename
from hypothesis import given

from metaphylo.errors import InputError
from metaphylo.model.distances import Distances
from metaphylo.sources import atlas
from metaphylo.trees import kitsch
from metaphylo.trees.building import build
from metaphylo.trees.formats import (
    TREE_FORMATS,
    from_biopython,
    tip_labels,
    to_biopython,
    write_matrix,
    write_tree,
)
from metaphylo.trees.formats.matrices import phylip_names
from metaphylo.trees.rooting import at_outgroup
from tests.conftest import missing
from tests.trees.plain import ladder, parsed, random_distances, random_tree, seeds

AWKWARD = [
    "Escherichia coli K-12",
    "bin_34",
    "Synechococcus sp. JA-2-3B'a(2-13)",
    "Nostoc 'azollae'",
    '"Candidatus Pelagibacter" ubique',
    "[Eubacterium] rectale",
    "Müller's bactérie",
    "E. coli O157:H7, Sakai; <b> & co",
    "001",
    "nan",
]
TREE = random_tree(0, len(AWKWARD))
NAMES = dict(zip(TREE.tips, AWKWARD, strict=True))
WRITTEN = [
    *AWKWARD[:2],
    "Synechococcus sp. JA-2-3B’a(2-13)",
    "Nostoc ‘azollae’",
    AWKWARD[4],
    "(Eubacterium) rectale",
    "Müller’s bactérie",
    "E. coli O157:H7, Sakai, <b> & co",
    *AWKWARD[8:],
]
SUPPORT = dict.fromkeys(TREE.splits, 0.75)


@given(seeds)
def test_round_trips(seed):
    tree = random_tree(seed)
    assert parsed(write_tree(tree, "newick")) == parsed(write_tree(tree, "nexus")) == tree
    assert from_biopython(to_biopython(tree)) == tree


@pytest.mark.parametrize("format", TREE_FORMATS)
def test_biopython_reads_awkward_names(format):
    read = Phylo.read(io.StringIO(write_tree(TREE, format, names=NAMES, support=SUPPORT)), format)
    # Biopython hands out the names of any Nexus file in Nexus's quotes.
    expected = [safename(name) for name in WRITTEN] if format == "nexus" else WRITTEN
    assert [tip.name for tip in read.get_terminals()] == expected
    assert from_biopython(read).lengths == TREE.lengths
    assert {float(c.confidence) for c in read.get_nonterminals() if c.confidence} == {0.75}


def test_scikit_bio_and_we_read_awkward_names():
    text = write_tree(TREE, "newick", names=NAMES, support=SUPPORT)
    assert [tip.name for tip in skbio.TreeNode.read([text]).tips()] == WRITTEN
    assert list(parsed(text).tips) == WRITTEN
    assert list(parsed(write_tree(TREE, "nexus", names=NAMES)).tips) == WRITTEN


@pytest.fixture(scope="module")
def punctuated():
    """A tree of the awkward names and of all the atlas's that hold punctuation of tree files."""
    given = [o.name for o in atlas.load().organisms if re.search(r"['\[\]();:,\"]", o.name)]
    tree = random_tree(0, len(given) + len(AWKWARD))
    names = dict(zip(tree.tips, given + AWKWARD, strict=True))
    labels = [tip_labels(tree, names)[tip] for tip in tree.tips]
    assert len(given) > 38
    assert [words(label)[:4] for label in labels[-10:]] == [words(name)[:4] for name in AWKWARD]
    support = dict.fromkeys(tree.splits, 0.75)
    files = {f: write_tree(tree, f, names=names, support=support) for f in ("newick", "nexus")}
    return files, labels, sum(tree.lengths)


def words(name):
    return re.findall(r"\w+", name)


@pytest.mark.parametrize("format", ["newick", "nexus"])
def test_dendropy_reads_every_name(punctuated, format):
    files, labels, length = punctuated
    tree = dendropy.Tree.get(data=files[format], schema=format)
    assert [leaf.taxon.label for leaf in tree.leaf_node_iter()] == labels
    assert tree.length() == pytest.approx(length)


@pytest.mark.filterwarnings("ignore")
def test_ete3_reads_every_name(punctuated):
    ete3 = pytest.importorskip("ete3", exc_type=ImportError)  # it needs Python 3.12 or older
    files, labels, _ = punctuated
    tree = ete3.Tree(files["newick"], quoted_node_names=True)
    assert tree.get_leaf_names() == labels
    assert 0.75 in {node.support for node in tree.traverse()}


@pytest.mark.parametrize(("format", "reader"), [("newick", "read.tree"), ("nexus", "read.nexus")])
def test_ape_keeps_every_word_of_every_name(punctuated, format, reader, program, tmp_path):
    files, labels, length = punctuated
    (tmp_path / "tree").write_text(files[format], encoding="utf-8")
    script = f"t <- ape::{reader}('tree'); writeLines(c(sum(t$edge.length), t$tip.label))"
    ran = subprocess.run(
        [program("Rscript"), "-e", script],
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "LC_ALL": "C.UTF-8"},
    )
    if "no package called" in ran.stderr:
        missing("R's ape")
    total, *tips = ran.stdout.splitlines()
    assert [words(tip) for tip in tips] == [words(label) for label in labels]
    assert float(total) == pytest.approx(length)


def test_ids_keep_their_punctuation_and_comments_follow_labels():
    tree = parsed("('bin[1]':1,'B''a':1,c:1);")
    assert parsed(write_tree(tree, "newick")) == tree
    assert "c[&x=3]:1)[&x=0];" in write_tree(
        tree, "newick", comments=[f"[&x={n}]" for n in range(4)]
    )


def test_a_leading_quote_is_written_so_that_every_reader_keeps_it():
    text = write_tree(parsed("(a,b,c);"), "newick", names={"a": "'Nostoc azollae' 0708"})
    assert Phylo.read(io.StringIO(text), "newick").root[0].name == "‘Nostoc azollae’ 0708"
    assert skbio.TreeNode.read([text]).children[0].name == "‘Nostoc azollae’ 0708"


def test_biopython_reads_a_taxonomy_from_nexus():
    text = write_tree(parsed("((a,b)'CFB group (x: y, z)',c);"), "nexus")
    assert from_biopython(Phylo.read(io.StringIO(text), "nexus")).tips_below(1) == ("a", "b")


def test_names_become_distinct_and_one_line():
    names = {"a": "E. coli", "b": "E. coli", "c": "E. coli (a)", "d": "x\ty\\", "e": ""}
    tips = parsed(write_tree(parsed("(a,b,c,d,e,f);"), "newick", names=names)).tips
    assert tips == ("E. coli (a) (a)", "E. coli (b)", "E. coli (a)", "x y/", "e", "f")


def test_support_follows_its_branch_to_a_new_root():
    tree = parsed("((a,b),c,(d,e));")
    support = {tree.split(1): 0.5, tree.split(5): 1.0}
    rooted = at_outgroup(tree, ["a"])
    assert write_tree(rooted, "newick", support=support) == "(((c,(d,e)1)0.5,b),a);\n"
    assert [c.confidence for c in to_biopython(tree, support=support).root] == [0.5, None, 1]


def test_deep_trees():
    tree = ladder(10_000)
    assert parsed(write_tree(tree, "newick")) == from_biopython(to_biopython(tree)) == tree
    names = ElementTree.fromstring(write_tree(tree, "phyloxml")).findall(".//{*}name")
    assert tuple(name.text for name in names) == tree.tips


def test_unknown_formats():
    with pytest.raises(InputError, match="newick, nexus, phyloxml"):
        write_tree(TREE, "svg")
    with pytest.raises(InputError, match="tsv, csv, phylip"):
        write_matrix(random_distances(0, 3), "xlsx")


def test_tsv_matrix_keeps_digits_and_runs_no_formula():
    matrix = random_distances(0, 4).matrix * 1e-7
    text = write_matrix(Distances(("=1+1", '"b', "c\td", "e"), matrix), "tsv")
    read = pd.read_csv(io.StringIO(text), sep="\t", index_col=0)
    assert list(read.index) == list(read.columns) == ["'=1+1", '"b', "c d", "e"]
    np.testing.assert_allclose(read, matrix, rtol=1e-9)


def test_phylip_neighbor_reads_our_matrix_and_finds_our_tree(tmp_path):
    program = kitsch.command() or missing("PHYLIP")
    ids = (*(f"GCF_0000058{row:02}.2" for row in range(19)), *AWKWARD)
    matrix = random_distances(0, len(ids)).matrix
    (tmp_path / "infile").write_text(write_matrix(Distances(ids, matrix), "phylip"))
    neighbor = [*program[:-1], "neighbor"]
    subprocess.run(neighbor, input=b"Y\n", cwd=tmp_path, capture_output=True, check=True)
    theirs = parsed((tmp_path / "outtree").read_text())
    ours = build(Distances(tuple(phylip_names(ids)), matrix))
    assert sorted(theirs.tips) == sorted(ours.tips)
    assert theirs.splits == ours.splits


def test_phylip_names_change_only_where_they_must():
    ids = ["eco", "abcdefghij", "abcdefghijk", "a b", "a_b", "a:b"]
    assert phylip_names(ids) == ["eco", "abcdefghij", "abcdefgh~1", "a_b~2", "a_b", "a_b~3"]
