from metaphylo.analyses.comparison.agreement import Agreement, Verdict
from metaphylo.trees.formats import read_newick


def test_a_split_is_shared_open_or_contradicted():
    tree = read_newick("(((a,b),c),(d,e),((f,g),alone));", "tree")
    other = read_newick("((a,b,c),(d,f),e,g,extra);", "other")
    verdicts = {
        ids: Agreement(tree, other).verdict(tree.ancestor(ids)) for ids in ("abc", "ab", "de", "a")
    }
    assert verdicts == {
        "abc": Verdict.SHARED,
        "ab": Verdict.OPEN,
        "de": Verdict.CONFLICT,
        "a": None,
    }
