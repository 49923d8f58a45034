import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from Bio import Phylo

import metaphylo
from metaphylo.analyses.ancestors.titles import node_titles
from metaphylo.api.ancestors import ancestors, ancestors_figure, with_ancestor
from metaphylo.api.backbone import backbone_of
from metaphylo.errors import InputError
from metaphylo.model import dataset_file
from metaphylo.model.families import Families
from tests.builders import random_dataset

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
TREE = "(((o00:1,o01:1)'A, (b)':1,(o02:1,o03:1):1):1,((o04:1,o05:1):1,(o06:1,o07:1):1):1);"
EIGHT = replace(random_dataset(3), reference=TREE)
HISTIDINE = "M00026"


def table(dataset, name, **more):
    return ancestors(dataset, name, **more)


def with_kos(dataset, lists, completeness=None):
    organisms = (replace(o, completeness=(completeness or {}).get(o.id)) for o in dataset.organisms)
    return replace(
        dataset, organisms=tuple(organisms), families={"kos": Families.from_lists(lists)}
    )


def test_the_tables_agree_with_each_other_and_with_the_organisms():
    branches, states = table(EIGHT, "branches"), table(EIGHT, "states")
    events = table(EIGHT, "events", least=1e-9)
    sums = events.pivot_table("probability", "node", "change", "sum").loc[branches.index]
    assert sums.to_numpy() == pytest.approx(branches[["gains", "losses"]].to_numpy(), abs=0.01)
    growth = states.sum(axis=1)[branches.index] - states.sum(axis=1)[branches["parent"]].to_numpy()
    assert growth.tolist() == pytest.approx(list(branches["gains"] - branches["losses"]), abs=0.02)
    has = pd.DataFrame(EIGHT.has(EIGHT.catalogue.reactions), EIGHT.ids)
    at_tips, shown = states.loc[list(EIGHT.ids)].to_numpy(), has.loc[:, has.any()].to_numpy()
    assert at_tips[shown].mean() > 0.95 > at_tips[~shown].mean()
    assert branches.loc["A, (b)", "tips"] == "o00,o01"
    assert set(table(EIGHT, "unchanged").index) == set(states.columns[(states > 0.5).all()])


def test_repeated_losses_are_found_and_placed():
    lists = [
        ["K00001", "K00002", "K00003"][: 1 + (row > 1) + (row not in (0, 1, 6))] for row in range(8)
    ]
    whole = dict.fromkeys(EIGHT.ids, 1)
    dataset = with_kos(EIGHT, [own + [f"K1{n:04}" for n in range(50)] for own in lists], whole)
    again = table(dataset, "repeated", of="kos", least=0.5)
    assert again.index.tolist() == ["K00003"]
    assert again.loc["K00003", ["gains", "losses", "lost_on"]].tolist() == [0, 2, "A, (b),o06"]
    assert table(dataset, "repeated", of="kos", least=0.5, node="o00,o03").empty
    assert table(dataset, "repeated", of="kos", least=0.99).empty
    assert table(dataset, "events", character="k00002")["change"].to_dict() == {"A, (b)": "loss"}


def test_a_gap_in_a_drafts_module_is_no_loss_but_a_missing_module_is():
    whole = [f"K{n:05}" for n in (765, 1523, 1496, 1814, 2500, 2501, 1693, 817, 4486, 13)]
    lists = [whole[4:], whole, whole[:1], whole, whole[4:], whole, whole, whole]
    dataset = with_kos(EIGHT, lists, {"o00": 0.7, "o02": 0.7})
    states = table(dataset, "states", character=HISTIDINE)[HISTIDINE]
    assert (states[["o00", "o02", "o04"]] > 0.5).tolist() == [True, False, False]


def test_an_organism_without_kos_is_unknown_and_loses_none():
    dataset = with_kos(EIGHT, [[], *[["K00001", "K00002"]] * 7])
    assert table(dataset, "states", of="kos").loc["o00"].min() > 0.9


def test_identical_organisms_have_no_events():
    same = EIGHT.with_steps(EIGHT.has_step()[[0] * 8])
    for dataset in (same, same.select(["o00", "o01", "o05"])):
        assert table(dataset, "events").empty
        assert table(dataset, "repeated").empty
        assert table(dataset, "branches")[["gains", "losses"]].to_numpy().max() < 0.5
        assert "<svg" in ancestors_figure(dataset)


def test_an_ancestor_is_an_organism_but_no_evidence():
    dataset = with_kos(EIGHT, [["K00001", "K00002"]] * 2 + [["K00001"]] * 6)
    both = with_ancestor(dataset, "o00,o01")
    both = dataset_file.from_bytes(dataset_file.to_bytes(both), "saved")
    [ancestor] = [organism for organism in both.organisms if organism.ancestor]
    alone = both.select([ancestor.id])
    had = table(dataset, "states").loc["A, (b)"] > 0.5
    index = alone.catalogue.reactions
    assert set(np.array(index.items)[alone.has(index)[0]]) == set(had.index[had])
    assert alone.families["kos"].ids == ("K00001", "K00002")
    assert 0 < metaphylo.distances(both, "rdl").loc[ancestor.id, "o00"] < 2
    assert table(both, "states").equals(table(dataset, "states"))
    assert with_ancestor(both, "o00,o01").ids == both.ids


def test_a_node_is_called_after_a_taxon_only_if_it_holds_just_that_taxon():
    on = backbone_of(replace(EIGHT, reference="(((o00,o04),(o02,o01)),(o03,o07)Own);"))
    titles = node_titles(on, map(on.node, ["o00,o04", "o01,o02", "o03,o07", "root"]))
    assert titles == ["Genus 0", "Organism o01 and Organism o02", "Own", "Life"]


def test_the_annotated_tree_holds_the_table_of_branches():
    branches = table(EIGHT, "branches")
    tree = Phylo.read(io.StringIO(ancestors_figure(EIGHT, format="nexus")), "nexus")
    pair = tree.common_ancestor("o00", "o01")
    facts = dict(re.findall(r'(\w+)="?([^,"\]]+)', pair.comment))
    assert facts["name"] == "A b"
    assert float(facts["losses"]) == pytest.approx(branches.loc["A, (b)", "losses"])
    named = Phylo.read(io.StringIO(ancestors_figure(EIGHT, format="newick")), "newick")
    assert {clade.name for clade in named.find_clades()} == {"root", *branches.index}


def test_the_figure_of_a_clade_has_that_clades_numbers():
    lost = table(EIGHT, "branches").loc["o06", "losses"]
    drawn = ancestors_figure(EIGHT, node="o04,o07")
    assert f"{lost:.1f} losses" in drawn
    assert "Organism o00" not in drawn


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"table": "nodes"}, "Unknown table"),
        ({"of": "genes"}, "Unknown kind"),
        ({"of": "kos"}, "list of KOs"),
        ({"of": "modules"}, "any of the modules"),
        ({"least": 0}, "above 0"),
        ({"node": "nowhere"}, "no node"),
        ({"character": "R99999"}, "R99999"),
        ({"tree": "best"}, "Unknown tree"),
        ({"share": 1}, "share is no setting"),
    ],
)
def test_bad_arguments_get_a_message(arguments, message):
    with pytest.raises(InputError, match=message):
        ancestors(EIGHT, **arguments)


def test_too_few_organisms_and_plain_networks_get_a_message():
    for count in range(3):
        with pytest.raises(InputError, match="at least three"):
            ancestors(EIGHT.select(EIGHT.ids[:count]))
    graphs = {id_: metaphylo.compound_graph(EIGHT, id_) for id_ in EIGHT.ids[:4]}
    with pytest.raises(InputError, match="plain networks"):
        ancestors(metaphylo.from_graphs(graphs))


def test_the_commands(cli, tmp_path):
    data, tree, both = tmp_path / "d.metaphylo", tmp_path / "t.nwk", tmp_path / "both.metaphylo"
    metaphylo.save(replace(EIGHT, reference=None), data)
    tree.write_text(TREE)
    flags = "--data", data, "--reference", tree
    for name, header in {
        "events": "node id name change probability",
        "branches": "node tips gains losses",
        "states": "node R0",
    }.items():
        printed = cli("ancestors", *flags, "--table", name)
        assert printed.out.replace("\t", " ").startswith(header)
        assert "The tree is your own" in printed.err
    assert "circular" in cli("ancestors", "--data", data, "--tree", "jaccard").err
    cli("ancestors", *flags, "-o", tmp_path / "f.svg")
    assert "More losses" in (tmp_path / "f.svg").read_text()
    cli("with-ancestor", "root", *flags, "-o", both)
    assert len(metaphylo.load(both)) == 9
    tree.write_text("((o00,o01),(x,y));")
    assert "three" in cli("ancestors", *flags, code=2).err
