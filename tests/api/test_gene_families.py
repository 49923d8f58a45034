"""Gene families in any vocabulary: their tables, and organisms that have nothing else."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import metaphylo
from metaphylo import InputError
from metaphylo.api.job import writer_of
from metaphylo.importing.adding import added
from metaphylo.importing.assembly import organisms_in
from metaphylo.importing.duplicates import drop_duplicates
from metaphylo.importing.parsing import ParsedInputs
from metaphylo.model.dataset import Dataset
from metaphylo.sources.profiles import IdKind, Profile
from tests.builders import family_dataset, ko_dataset

COPIES = {
    "a": {"core": 1, "left": 2, "lone": 300},
    "b": {"core": 1, "left": 1},
    "c": {"core": 1, "right": 1, "tet": 1},
    "d": {"core": 2, "right": 1, "tet": 1},
    "e": {"core": 1, "right": 1},
}


@pytest.fixture
def pangenome():
    return family_dataset(COPIES, names={"tet": "tetracycline efflux"})


def text_of(table):
    return writer_of(metaphylo.table).write(table, "tsv")


def test_the_table_has_counts_and_turns(pangenome):
    expected = pd.DataFrame(COPIES).fillna(0).astype(int).sort_index()
    turned = metaphylo.table(pangenome, counts=True, transpose=True)
    assert turned.to_dict() == expected.to_dict()
    assert text_of(turned).splitlines()[::3] == ["id\ta\tb\tc\td\te", "lone\t300\t0\t0\t0\t0"]
    assert metaphylo.table(pangenome).to_dict() == expected.T.clip(upper=1).to_dict()


def test_presence_never_passes_for_a_count(tmp_path):
    (tmp_path / "a.txt").write_text("g1\tK00001\ng2\tK00001\ng3\tK00873\n")
    (tmp_path / "b.txt").write_text("K00001\nK00844\n")
    with pytest.warns(UserWarning) as said:
        dataset = metaphylo.import_files(tmp_path)
        table = metaphylo.table(dataset, "kos", counts=True)
    assert "No copy numbers are known for b" in str(said[-1].message)
    assert text_of(table).splitlines()[1:] == ["a\t2\t0\t1", "b\t\t\t0"]
    with pytest.raises(InputError, match=r"no copy numbers of reactions\. Choose kos"):
        metaphylo.table(dataset, counts=True)


def test_trees_need_no_reactions(pangenome):
    has = metaphylo.table(pangenome).to_numpy(bool)
    for ids in ("abcde", "bcde"):  # the second must not reuse the first's pairs
        found = metaphylo.distances(pangenome.select(ids), "jaccard").to_numpy()
        assert found == pytest.approx(squareform(pdist(has[-len(ids) :], "jaccard")))
    for method in (None, "jaccard"):
        tree = metaphylo.tree(pangenome, method, support=5, outgroup="a")
        assert {tip.name for tip in tree.common_ancestor("c", "e").get_terminals()} == set("cde")
    assert "tetracycline efflux" in set(metaphylo.explain(pangenome, "c", "e", "jaccard")["name"])
    for method in ("mmal", "rdl"):
        with pytest.raises(InputError, match="gene families but no reactions"):
            metaphylo.tree(pangenome, method)
    assert metaphylo.info(pangenome)["families"].tolist() == [3, 2, 3, 3, 2]
    assert "tetracycline efflux" in metaphylo.figure(pangenome, heatmap="tet")
    assert "tetracycline efflux" in metaphylo.figure(pangenome, heatmap="families")


def test_organisms_with_and_without_reactions_are_not_compared(pangenome):
    both = Dataset.merged([pangenome, metaphylo.load(organisms="eco,bsu,mja")])
    with pytest.raises(InputError, match="no reactions are known for a, b"):
        metaphylo.tree(both)
    own = metaphylo.distances(both.select("abcde"), "jaccard")
    assert own.equals(metaphylo.distances(pangenome, "jaccard"))


def test_two_tools_are_compared_on_presence_with_a_warning(pangenome):
    other = family_dataset({"f": {"core": 9, "right": 1}}, source="other")
    with pytest.warns(UserWarning, match="may be those of the tools"):
        assert metaphylo.distances(Dataset.merged([pangenome, other])).loc["e", "f"] == 0


def imported(*profiles):
    parsed = ParsedInputs()
    parsed.add(profiles)
    drop_duplicates(parsed)
    return parsed


def test_files_in_different_vocabularies_give_one_organism_each():
    parsed = imported(
        Profile("a", IdKind.CAZY, ("GH13",), "cazy/all.tsv", "", copies={"GH13": 4}),
        Profile("b", IdKind.CAZY, (), "cazy/all.tsv", ""),
        *(Profile(id_, IdKind.ORTHOLOG, ("K00873",), f"kos/{id_}.txt", "") for id_ in "abc"),
    )
    with pytest.warns(UserWarning, match="No copy numbers are known for c"):
        table = metaphylo.table(dataset := organisms_in(parsed), "cazy", counts=True)
    np.testing.assert_array_equal(table["GH13"], [4, 0, np.nan])
    assert dataset.has_reactions and len(dataset.sources) == 1


def test_namesakes_of_two_samples_are_joined_by_folder():
    parsed = imported(
        *(
            Profile("bin.1", kind, (id_,), f"{folder}/{id_}.txt", "")
            for folder, ko, family in [("gut", "K00873", "GH13"), ("soil", "K00844", "GT2")]
            for kind, id_ in [(IdKind.ORTHOLOG, ko), (IdKind.CAZY, family)]
        )
    )
    found = {each.ids: each.full_list(IdKind.CAZY).ids for each in parsed.of(Profile)}
    assert found == {("K00873",): ("GH13",), ("K00844",): ("GT2",)}


def test_added_families_join_their_organisms_and_outlast_new_kos():
    earlier = ko_dataset({id_: {"K00873": (f"{id_}1", f"{id_}2")} for id_ in "abc"})
    earlier = replace(earlier, metadata={"site": {"a": "gut"}})
    both = added(family_dataset({"a": {"GH13": 3}, "c": {}}, IdKind.CAZY), earlier)
    assert metaphylo.table(both, "kos", counts=True)["K00873"].tolist() == [2, 2, 2]
    assert metaphylo.table(both).equals(metaphylo.table(earlier))
    assert (both.genes_of("a").by_id["K00873"], both.metadata) == (("a1", "a2"), earlier.metadata)
    again = added(ko_dataset({"a": ["K00844"]}), both)
    assert metaphylo.table(again, "kos").loc["a"].to_dict() == {"K00844": 1, "K00873": 0}
    np.testing.assert_array_equal(metaphylo.table(again, "cazy")["GH13"], [1, np.nan, 0])
    assert again.genes_of("a").copies("GH13") == 3 and not again.genes_of("a").by_id
