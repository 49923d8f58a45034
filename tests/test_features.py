"""Every feature is in Python, in a command and on a page, with the same defaults and notes."""

import inspect
import io
import re
import warnings
from functools import cache
from pathlib import Path

import pandas as pd
import pytest
import typer.main

import metaphylo
from metaphylo.cli import app

ROOT = Path(__file__).parents[1]
FEATURES = {
    # function: its command, and how a page calls the same job
    "select": ("select", "datasets.select("),
    "info": ("info", "datasets.info("),
    "with_metadata": ("select --metadata", "with_metadata"),
    "with_reference": ("select --reference", "with_reference"),
    "table": ("table", "modules.table_text("),
    "modules": ("modules", "modules.modules("),
    "module_steps": ("module-steps", "modules.module_steps("),
    "ancestors": ("ancestors", "ancestors.history("),
    "ancestors_figure": ("ancestors", "ancestors_figure.painted("),
    "with_ancestor": ("with-ancestor", "ancestors.with_ancestor("),
    "traits": ("traits", "traits.tested("),
    "trait_figure": ("traits --group", "traits_figure.trait_figure("),
    "predicted_lineages": ("lineages", "neighbours.predicted_lineages("),
    "with_predicted_lineages": ("lineages --format", "neighbours.with_predicted_lineages("),
    "import_files": ("import", "import_uploads("),
    "fetch": ("fetch", "api.fetch("),
    "fetch_cost": ("fetch --dry-run", "api.fetch_cost("),
    "search_kegg": ("fetch --search", "api.directory("),
    "refresh_kegg": ("fetch --refresh", "api.refresh_kegg("),
    "distances": ("distances", "trees.distances("),
    "tree": ("tree", "trees.tree("),
    "taxonomy": ("tree --against", "figures.REFERENCE"),
    "figure": ("tree", "figures.figure("),
    "compare": ("compare", "comparison.compare("),
    "named_taxa": ("named-taxa", "comparison.named_taxa("),
    "signature": ("signature", "comparison.signature("),
    "explain": ("explain", "pairs.explain("),
    "misfits": ("misfits", "comparison.misfits("),
    "pathway_curve": ("pathway-curve", "comparison.pathway_curve("),
    "ordination": ("ordination", "comparison.ordination("),
    "ordination_figure": ("ordination", "partial(figures.ordination_figure,"),
    "neighbours": ("neighbours", "neighbours.neighbours_of_all("),
    "with_neighbours": ("select --neighbours", "neighbours.with_neighbours("),
    "robustness": ("robustness", "Experiment.of("),
    "perturbed_tree": ("perturbed-tree", "robustness.perturbed_tree("),
    "split_survival": ("robustness --report", "robustness.split_survival("),
    "moving_organisms": ("robustness --report", "robustness.moving_organisms("),
    "triangle_inequality": ("robustness --report", "robustness.triangle_inequality("),
    "simulated_drift": ("robustness --report", "robustness.simulated_drift("),
    "simulated_recovery": ("robustness --report", "robustness.simulated_recovery("),
    "conserved": ("conserved", "conserved.conserved("),
    "align_pathway": ("align-pathway", "modules.table("),
}
NO_FEATURES = {
    # They only turn Python's objects into ours, or look after this computer.
    *("Conserved", "Dataset", "InputError", "running", "load", "save"),
    *("from_enzymes", "from_graphs", "compound_graph", "build_tree", "score"),
    *("cache_info", "clear_cache"),
}
ONLY_IN_PYTHON = {"dataset", "paths", "into", "width", "settings", "choices"}
SPELT_AS = {"methods": "method", "organisms": "codes"}
COMMANDS = typer.main.get_command(app).commands


@cache
def page_source():
    return "".join(file.read_text() for file in [ROOT / "app.py", *(ROOT / "pages").rglob("*.py")])


def test_the_table_lists_every_function_and_command():
    assert set(metaphylo.__all__) - NO_FEATURES == FEATURES.keys()
    listed = {command.split()[0] for command, _ in FEATURES.values()}
    assert COMMANDS.keys() - listed == {"app", "cache"}


@pytest.mark.parametrize("name", FEATURES)
def test_a_feature_is_in_all_three_with_the_same_defaults(name):
    (command, *flags), on_page = FEATURES[name][0].split(), FEATURES[name][1]
    assert on_page in page_source()
    parameters = {each.name.rstrip("_"): each for each in COMMANDS[command].params}
    assert set(flags) <= {flag for each in parameters.values() for flag in each.opts}
    own = inspect.signature(getattr(metaphylo, name)).parameters if not flags else {}
    for each in own.values():
        if each.name not in ONLY_IN_PYTHON:
            flag = parameters.get(each.name) or parameters[SPELT_AS[each.name]]
            if flag.default and each.default is not each.empty:
                assert flag.default == each.default, each.name


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """Beside the atlas, a tool with strong habits and too few genomes to learn them from."""
    atlas = metaphylo.load(preset="familiar")
    enzymes = atlas.catalogue.enzymes
    rows = [
        (f"own_{id_}", enzyme)
        for id_, has in zip(atlas.ids[:4], atlas.has(enzymes), strict=False)
        for enzyme, present in list(zip(enzymes.items, has, strict=True))[::3]
        if present
    ]
    own = metaphylo.from_enzymes(pd.DataFrame(rows, columns=["organism", "ec"]), with_atlas=True)
    path = tmp_path_factory.mktemp("mixed") / "mixed.metaphylo"
    metaphylo.save(own.select([*atlas.ids[:8], *{id_ for id_, _ in rows}]), path)
    return path


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("info", ""),
        ("distances", ""),
        ("compare", ""),
        ("named_taxa", ""),
        ("signature", "ana,atu"),
        ("explain", "ana atu"),
        ("misfits", ""),
        ("ordination", ""),
        ("triangle_inequality", ""),
    ],
)
def test_a_command_and_its_function_give_one_table_and_the_same_notes(cli, mixed, name, arguments):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        table = getattr(metaphylo, name)(metaphylo.load(mixed), *arguments.split())
    command = FEATURES[name][0].replace("--report", "--report triangles")
    printed = cli(*command.split(), *arguments.split(), "--data", mixed)
    written = pd.read_csv(io.StringIO(printed.out), sep="\t")
    numbers = list(table.select_dtypes("number"))
    assert written[numbers].to_numpy() == pytest.approx(table[numbers].to_numpy(), nan_ok=True)
    assert any("2 sources" in str(each.message) for each in caught)
    assert set(table.attrs["notes"]) <= set(printed.err.splitlines())


def test_a_tree_that_clusters_by_source_says_so_everywhere(cli, mixed):
    words = "clusters by source"
    with pytest.warns(UserWarning) as caught:
        tree = metaphylo.tree(metaphylo.load(mixed), "jaccard")
    assert any(words in str(each.message) for each in caught)
    for format_ in ("newick", "svg", "html"):
        printed = cli("tree", "--data", mixed, "--method", "jaccard", "--format", format_)
        assert words in printed.err
        if format_ != "newick":
            assert words in " ".join(re.sub("<[^>]*>", " ", printed.out).split())
            assert tree.provenance["dataset"] in printed.out
