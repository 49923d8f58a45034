import io

import networkx as nx
import pandas as pd
import pytest

import metaphylo
from metaphylo.errors import InputError
from metaphylo.model import dataset_file
from tests.builders import random_dataset

DATASET = random_dataset(4, reactions=24)


@pytest.fixture
def command(cli, tmp_path):
    dataset_file.save(DATASET, tmp_path / "data")
    return lambda flags, **how: cli(
        "robustness", "--data", tmp_path / "data", *flags.split(), **how
    )


def table(printed):
    return pd.read_csv(io.StringIO(printed.out), sep="\t")


def test_the_command_and_the_api_agree(command):
    printed = command("--method rdl --kind links --rates 0,0.4 --replicates 3 --seed 5")
    settings = {"kind": "links", "seed": 5}
    rows = metaphylo.robustness(DATASET, "rdl", rates=[0, 0.4], replicates=3, **settings)
    pd.testing.assert_frame_equal(table(printed), rows)
    assert " ".join(rows).startswith("method kind rate replicate shared_splits cousin_similarity")
    assert "With wrong links, the RDL tree keeps" in printed.err
    assert rows.attrs["rdl"]["seed"] == 5
    tree = metaphylo.perturbed_tree(DATASET, rate=0.4, replicate=3, **settings)
    scores = metaphylo.score(tree, metaphylo.tree(DATASET, "rdl"))
    assert scores["clade_recovery"] == rows["shared_splits"].iloc[-1]


@pytest.mark.parametrize(
    ("report", "function", "settings"),
    [
        ("splits", metaphylo.split_survival, {"rate": 0.3, "replicates": 2}),
        ("organisms", metaphylo.moving_organisms, {"rate": 0.3, "replicates": 2}),
        ("triangles", metaphylo.triangle_inequality, {}),
        ("drift", metaphylo.simulated_drift, {"replicates": 2}),
        ("recovery", metaphylo.simulated_recovery, {"replicates": 2}),
    ],
)
def test_the_other_reports(command, report, function, settings):
    printed = command(f"--report {report} --method rdl,jaccard --rates 0.3 --replicates 2")
    rows = function(DATASET, ["rdl", "jaccard"], **settings)
    assert printed.out == rows.to_csv(sep="\t", index=False)
    assert set(rows["method"]) == {"rdl", "jaccard"}


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--rates 0,2", "between 0 and 1"),
        ("--rates -0.1", "between 0 and 1"),
        ("--rates ,", "at least one error rate"),
        ("--method jaccard --kind links", "Jaccard reads no links"),
        ("--method rdl --kind seed", "Nothing in RDL depends on the seed"),
        ("--kind nodes", "choose from reactions, links, incomplete"),
        ("--report triangles --kind bogus", "Unknown kind"),
        ("--report triangles --rates 7", "between 0 and 1"),
        ("--replicates 0", "1 or more"),
        ("--replicates 1000000", "or less"),
        ("--organisms o00,o01,o02", "from four organisms up"),
        ("--report drift --ancestor nobody", "Unknown organism"),
        ("--report drift --model other", "Unknown model"),
    ],
)
def test_bad_input_is_named(command, flags, words):
    assert words in command(flags, code=2).err


def test_a_method_that_cannot_feel_a_kind_is_left_out_with_a_note(command):
    printed = command("--kind links --rates 0.1 --replicates 1")
    assert table(printed)["method"].tolist() == ["mmal", "rdl"]
    assert "Jaccard reads no links" in printed.err


def test_a_new_seed_alone_is_the_methods_tree_for_that_seed():
    dataset = metaphylo.load(preset="familiar")
    rows = metaphylo.robustness(dataset, "mmal", kind="seed", replicates=10)
    trees = [metaphylo.tree(dataset, "mmal", seed=seed) for seed in range(11)]
    shared = [metaphylo.score(tree, trees[0])["clade_recovery"] for tree in trees[1:]]
    assert rows["shared_splits"].tolist() == shared
    assert min(shared) < 1
    third = metaphylo.perturbed_tree(dataset, "mmal", kind="seed", rate=0, replicate=3)
    assert metaphylo.score(third, trees[3])["robinson_foulds"] == 0


def test_plain_networks_feel_only_links():
    graphs = {f"g{n}": nx.gnm_random_graph(30, 80, n, directed=True) for n in range(6)}
    dataset = metaphylo.from_graphs(graphs)
    with pytest.raises(InputError, match="only errors in links apply"):
        metaphylo.robustness(dataset, "rdl", kind="reactions")
    with pytest.warns(UserWarning, match="plain networks|reads no links"):
        rows = metaphylo.robustness(dataset, rates=0.9, replicates=3)
    assert rows["shared_splits"].min() < 1
    assert metaphylo.simulated_drift(dataset, "rdl", replicates=1)["distance"].iloc[-1] > 0.3
