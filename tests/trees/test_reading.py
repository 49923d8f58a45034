from dataclasses import replace

import pytest

from metaphylo.errors import InputError
from metaphylo.model.dataset import Organism
from metaphylo.trees.formats import match_tips, reading, write_tree
from tests.trees.plain import parsed

CLEAN = "((a:1,b:2):0.5,c:3,d:0);"
NEXUS = """#NEXUS
[written by (some program)]
begin trees;
  Translate
    1 a, 2 'b',
    3 c, 4 d;
  tree con_50 [&lnP=-3.2] = [&U] ((1[&p={1,2}]:1,2:2)[&prob=1]:0.5[&x=1],3:3,4:0);
end;
"""


@pytest.mark.parametrize(
    "text",
    [
        CLEAN[:-1],
        f"\ufeff{CLEAN}\r\n\r\n",
        f"My tree (2024)\r\r{CLEAN}\rSaved on Monday",
        f"[&R] {CLEAN}",
        "(\n  (a : 1,\n   b : 2) : 0.5,\n  c:3.0E0,d:-1e-3\n):0.0;",
        "((a:1,b:2)95.2/100:0.5,c:3,d:0);",
        "((a:1,b:2):0.5[100],c:3[&&NHX:S=it's],d);",
        "(((('a':1,\"b\":2):0.25):0.25,c:3,d:0));",
        NEXUS,
    ],
)
def test_trees_as_programs_save_them(text):
    assert replace(parsed(text), support=()) == parsed(CLEAN)


def test_labels():
    tree = parsed(r"((E. coli K-12,bin_1)'g__A; s__B',5'end,'it\'s',007)Life;")
    assert tree.labels == ("Life", "g__A; s__B", "E. coli K-12", "bin_1", "5'end", "it's", "007")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no Newick tree"),
        ("organism\tname\neco\tE. coli (K-12)", "holds no Newick tree"),
        ("((a,b),\n(c,d", "line 2, column 4: the tree ends with a bracket still open"),
        ("(a,b));", "column 6: this \\) is outside"),
        ("(a,b),c;", "this , is outside"),
        ("((a,b)(c,d));", "expected a comma"),
        ("(a:1 b:2,c);", "expected a comma or a closing bracket before 'b'"),
        ("(O157:H7,b,c);", "'H7' is no branch length"),
        ("(a:inf,b,c);", "'inf' is no branch length"),
        ("(a:0,5,b:1,25,c:2,75);", "decimal comma"),
        ("('a,b,c);", "this ' has no partner"),
        ("(a[,b,c);", "this \\[ has no partner"),
        ("(a,,c);", "tip 2 has no name"),
        ("(a,b,a);", "more than one tip is named 'a'"),
        ("(a,b,c);\n(a,c,b);", "line 2, column 1: a second tree"),
        ("(a,b,c);(a,c,b);", "a second tree"),
        (NEXUS.replace("4 d", "4 a"), "more than one tip is named 'a'"),
    ],
)
def test_errors_name_file_place_and_cause(text, message):
    with pytest.raises(InputError, match=rf"^test\.nwk.*{message}"):
        parsed(text)


@pytest.mark.parametrize("limit", ["MAX_NODES", "MAX_CHARACTERS"])
def test_limits(limit, monkeypatch):
    monkeypatch.setattr(reading, limit, 5)
    with pytest.raises(InputError, match="at most 5 "):
        parsed(CLEAN)


ORGANISMS = [
    Organism(id_, name, "test")
    for id_, name in {
        "eco": "Escherichia coli K-12",
        "hsa": "Homo sapiens",
        "Bin1": "Twin",
        "bin1": "Twin",
        "mmu": "hsa",
    }.items()
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("((ECO,hsa),(bin1,other));", "((eco,hsa),bin1);"),
        ("((escherichia_coli_K_12,'Homo sapiens')X,(Twin,BIN1,mmu));", "((eco,hsa)X,mmu);"),
        ("(('Twin (Bin1)','Twin (bin1)'),eco,Escherichia_coli_K-12);", "((Bin1,bin1),eco);"),
    ],
)
def test_tips_match_ids_and_then_names(text, expected):
    assert write_tree(match_tips(parsed(text), ORGANISMS), "newick").strip() == expected


def test_too_few_matches():
    with pytest.raises(InputError, match=r"Only 1 of the tree's 3 tips.*named x, y, eco"):
        match_tips(parsed("(x,y,eco);"), ORGANISMS)
