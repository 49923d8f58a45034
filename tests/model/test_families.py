from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from metaphylo.errors import InputError
from metaphylo.model import dataset_file
from metaphylo.model.catalogue import Catalogue, Step
from metaphylo.model.dataset import Dataset
from metaphylo.model.genes import GeneLists, GeneRecords, Genes, packed_names
from metaphylo.model.taxonomy import Taxon
from metaphylo.sources.profiles import IdKind, Profile, dataset_from_profiles
from tests.builders import dataset_of, family_dataset

STEP = Step.of(reactions=["R1"], orthologs=["K0"], substrates="a", products="b", reversible=False)
CATALOGUE = Catalogue((STEP,))
KOS = st.sets(st.sampled_from([f"K{number}" for number in range(1, 12)]))


def genomes(kos_by_id, source="s"):
    profiles = []
    for id_, kos in kos_by_id.items():
        ec = f"1.1.1.{len(kos)}"
        enzymes = Profile(id_, IdKind.ENZYME, (ec,), "", "", copies={ec: 3})
        genes = {ko: (f"{id_} {ko}",) for ko in kos}
        own = Profile(id_, IdKind.ORTHOLOG, ("K0", *kos), "", "", genes=genes, others=(enzymes,))
        profiles.append(own)
    dataset = dataset_from_profiles(profiles, CATALOGUE, source)[0]
    return replace(dataset, metadata={"site": {id_: f"site of {id_}" for id_ in kos_by_id}})


def listed(dataset, kind):
    lists = dataset.families[kind]
    rows = zip(dataset.ids, lists.has(), lists.annotated, strict=True)
    return {o: {i for i, x in zip(lists.ids, has, strict=True) if x} for o, has, ok in rows if ok}


@given(st.lists(KOS, min_size=2, max_size=20), st.randoms())
def test_lists_genes_and_metadata_follow_their_organisms(lists, random):
    numbers = random.sample(range(100), len(lists))
    kos = {f"o{number}": own for number, own in zip(numbers, lists, strict=True)}
    ids, cut = list(kos), random.randrange(1, len(lists))
    parts = [genomes({id_: kos[id_] for id_ in part}) for part in (ids[:cut], ids[cut:])]
    whole = Dataset.merged([parts[0], dataset_of({"o5 model": [STEP]}), parts[1]])
    kept = random.sample(ids, random.randrange(1, len(ids) + 1))
    chosen = whole.select([*kept, "o5 model"])
    again = dataset_file.from_bytes(dataset_file.to_bytes(chosen), "file")

    assert again.digest == chosen.digest
    assert listed(again, "kos") == {id_: {"K0", *kos[id_]} for id_ in kept}
    assert listed(again, "enzymes") == {id_: {f"1.1.1.{len(kos[id_])}"} for id_ in kept}
    assert set(again.families["kos"].ids) == {"K0"}.union(
        *map(kos.get, kept)
    )  # no trace of the others
    assert again.metadata == {"site": {id_: f"site of {id_}" for id_ in kept}}
    for id_ in kept:
        assert again.genes_of(id_).by_id == {ko: (f"{id_} {ko}",) for ko in kos[id_]}
        assert again.genes_of(id_).copies(f"1.1.1.{len(kos[id_])}") == 3
    assert not again.genes_of("o5 model").by_id


def test_whatever_a_dataset_holds_is_stored_and_changes_its_digest():
    plain = genomes({"a": {"K1"}})
    variants = [
        plain,
        genomes({"a": {"K2"}}),
        replace(plain, metadata={}),
        replace(plain, sources={"s": replace(plain.sources["s"], biased=frozenset({"K1"}))}),
        *(
            replace(plain, organisms=(replace(plain.organisms[0], **change),))
            for change in ({"ancestor": True}, {"predicted_lineage": (Taxon("Archaea"),)})
        ),
    ]
    opened = [dataset_file.from_bytes(dataset_file.to_bytes(each), "") for each in variants]
    assert [each.digest for each in opened] == [each.digest for each in variants]
    assert len({each.digest for each in variants}) == len(variants)


def test_a_dataset_that_would_not_open_replaces_no_file(tmp_path, monkeypatch):
    (path := tmp_path / "old.metaphylo").write_text("the old one")
    monkeypatch.setattr(dataset_file, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="a dataset file holds at most"):
        dataset_file.save(genomes({"a": {"K1"}}), path)
    assert path.read_text() == "the old one"


@given(st.integers(0, 10**6))
def test_counts_and_names_equal_a_plain_table_after_any_handling(seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers(2, 20), rng.integers(1, 12)
    table = pd.DataFrame(rng.choice([0, 0, 0, 1, 2, 70_000], shape)).add_prefix("f")
    table = table.rename(index="o{:02}".format).assign(core=2)
    rows = {id_: row[row > 0].to_dict() for id_, row in table.iterrows()}
    names = {id_: id_.upper() for id_ in table}
    ids, cut = rng.permutation(list(rows)).tolist(), rng.integers(1, len(rows))
    parts = [
        family_dataset({i: rows[i] for i in own}, names=names) for own in (ids[:cut], ids[cut:])
    ]
    chosen = Dataset.merged(parts).select(rng.choice(ids, 4).tolist())
    again = dataset_file.from_bytes(dataset_file.to_bytes(chosen), "file")

    expected = table.loc[list(chosen.ids)].clip(upper=65_535)
    expected = expected.loc[:, expected.any()].sort_index(axis=1)
    families = again.families["families"]
    assert again.digest == chosen.digest and families.counted.all()
    assert families.names == {id_: names[id_] for id_ in expected}
    assert families.ids == tuple(expected)
    assert families.counts().tolist() == expected.to_numpy().tolist()


def test_counts_names_and_vocabulary_change_the_digest():
    variants = [
        family_dataset({"a": {"x": 2}}),
        family_dataset({"a": {"x": 3}}),
        family_dataset({"a": {"x": 2}}, names={"x": "a name"}),
        family_dataset({"a": {"x": 2}}, IdKind.COG),
    ]
    assert len({each.digest for each in variants}) == len(variants)


def test_genes_in_arrays_are_stored_like_those_in_a_dict():
    lists = GeneLists(
        ("a", "b", "c"), np.array([2, 0, 1]), np.array([0, 1, 1]), packed_names(["x", "y"])
    )
    assert dict(lists) == {"a": ("x", "y"), "c": ("y",)}
    records = GeneRecords.of([Genes({"a": ("z",), "d": ("z",)}).packed([lists])])
    assert records.read(0).by_id == {"a": ("x", "y"), "c": ("y",), "d": ("z",)}
