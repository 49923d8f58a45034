from metaphylo.analyses.phylogeny.source_bias import warning
from metaphylo.model.catalogue import Step
from metaphylo.model.dataset import Dataset
from metaphylo.trees.formats import read_newick
from tests.builders import dataset_of

STEP = Step.of(reactions=["R1"], substrates="a", products="b", reversible=False)
BY_SOURCE = read_newick("(((a0,a1),(a2,(a3,a4))),((b0,b1),(b2,(b3,b4))));", "tree")
BY_NUMBER = read_newick("(((a0,b0),(a1,b1)),((a2,b2),((a3,b3),(a4,b4))));", "tree")


def two_sources(lineage):
    parts = []
    for source in "ab":
        ids = [f"{source}{number}" for number in range(5)]
        lineages = {id_: lineage(id_) for id_ in ids}
        parts.append(dataset_of({id_: [STEP] for id_ in ids}, f"tool {source}", lineages))
    return Dataset.merged(parts)


def test_a_tree_that_parts_relatives_by_source_is_flagged():
    dataset = two_sources(lambda id_: f"Life;Genus {id_[1]}")
    assert "by source rather than by biology: 100%" in warning(dataset, BY_SOURCE)
    assert warning(dataset, BY_NUMBER) is None


def test_a_source_that_is_a_clade_is_not():
    assert warning(two_sources(lambda id_: f"Life;Domain {id_[0]}"), BY_SOURCE) is None


def test_without_lineages_the_warning_says_that_it_cannot_tell():
    dataset = two_sources(lambda id_: "")
    assert "only lineages" in warning(dataset, BY_SOURCE)
    assert warning(dataset, BY_NUMBER) is None


def test_neighbours_that_pair_up_beside_each_genome_are_no_cluster():
    genomes = [f"g{number}" for number in range(10)]
    lineages = {f"{id_}{end}": f"Life;Genus {id_}" for id_ in genomes for end in "ab"}
    own = dataset_of({id_: [STEP] for id_ in genomes}, "own")
    dataset = Dataset.merged([own, dataset_of({i: [STEP] for i in lineages}, "atlas", lineages)])
    beside = ",".join(f"({id_},({id_}a,{id_}b))" for id_ in genomes)
    assert warning(dataset, read_newick(f"({beside});", "tree")) is None
    pairs = ",".join(f"({id_}a,{id_}b)" for id_ in genomes[1:])
    clump = f"((g0a,({','.join(genomes)})),g0b,{pairs});"
    assert "clusters by source" in warning(dataset, read_newick(clump, "tree"))


def test_one_source_is_never_flagged():
    assert warning(dataset_of({id_: [STEP] for id_ in BY_SOURCE.tips}), BY_SOURCE) is None
