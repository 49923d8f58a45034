from hypothesis import given
from hypothesis import strategies as st

from metaphylo.model.catalogue import Catalogue, Step
from metaphylo.sources.profiles import IdKind, Profile, dataset_from_profiles
from tests.sources.samples import reactions_of

FIELDS = {IdKind.ENZYME: "enzymes", IdKind.ORTHOLOG: "orthologs", IdKind.REACTION: "reactions"}
IDS = st.sets(st.sampled_from("abcdef"), min_size=1, max_size=3)
PATHWAYS = st.sampled_from(["00010", "00020"])


def step(**fields):
    return Step.of(substrates=["C1"], products=["C2"], reversible=False, **fields)


@given(
    st.sets(
        st.builds(step, pathway=PATHWAYS, reactions=IDS, enzymes=IDS, orthologs=IDS), min_size=1
    ),
    st.lists(st.tuples(IDS, st.none() | st.frozensets(PATHWAYS)), min_size=1),
    st.sampled_from(list(FIELDS)),
)
def test_an_organism_has_the_steps_that_its_ids_name(steps, listed, kind):
    profiles = [
        Profile(f"o{n}", kind, tuple(ids), "f", "", pathways)
        for n, (ids, pathways) in enumerate(listed)
    ]
    catalogue = Catalogue(tuple(sorted(steps)))
    dataset, reports = dataset_from_profiles(profiles, catalogue, "s")
    for profile, report in zip(profiles, reports, strict=True):
        expected = [
            any(id_ in getattr(each, FIELDS[kind]) for id_ in profile.ids)
            and (profile.pathways is None or each.pathway in profile.pathways)
            for each in catalogue.steps
        ]
        assert (profile.organism in dataset.ids) == any(expected) == (not report.problem)
        if any(expected):
            assert dataset.has_step()[dataset.row(profile.organism)].tolist() == expected


def test_kos_go_through_ec_numbers_where_steps_name_none():
    steps = step(reactions=["R1"], enzymes=["1.1.1.1"]), step(reactions=["R2"], enzymes=["1.-.-.-"])
    profile = Profile("a", IdKind.ORTHOLOG, ("K00001",), "f", "")  # alcohol dehydrogenase
    dataset, _ = dataset_from_profiles([profile], Catalogue(steps), "s")
    assert reactions_of(dataset) == {"a": {"R1"}}
    assert dataset.sources["s"].reportable == {"R1"}
