"""Every feature is in Python, in a command and on a page, with the same defaults and notes."""

import functools
import inspect
import io
import re
import sys
import warnings
from typing import NamedTuple

import pandas as pd
import pytest

import metaphylo
from metaphylo.api.options import options_of
from metaphylo.cli.commands import COMMANDS
from pages.parts.frame import show
from tests.pages.test_settings import opened

FEW = "eco,stm,bsu,sau,mja,afu"


class Feature(NamedTuple):
    command: str
    page: str
    settings: str = ""
    chosen: str = ""
    """The options that the page must choose. All others stay at the job's defaults."""
    button: str = ""


TRAIT, ONE = "--preset traits --trait Phototroph", "--method jaccard --replicates 1"
TRIALS = "methods kind rate replicates"
FEATURES = {
    "select": Feature("select -o a.metaphylo", "data", chosen="preset"),
    "info": Feature("info", "data"),
    "table": Feature("table", "data", chosen="of"),
    "modules": Feature("modules", "data", chosen="of"),
    "modules_figure": Feature("modules -o a.svg", "data", chosen="of part width"),
    "distances": Feature("distances", "compare", "tab=distances", "method"),
    "figure": Feature("tree", "compare", chosen="method against format width"),
    "compare": Feature("compare", "compare", chosen="methods"),
    "named_taxa": Feature("named-taxa", "compare", "tab=scores", "methods"),
    "signature": Feature("signature eco,stm", "compare", "clade=eco,stm", "of"),
    "explain": Feature("explain eco stm", "compare", "tab=pair", "method of"),
    "misfits": Feature("misfits", "compare", "tab=misfits", "method"),
    "pathway_curve": Feature("pathway-curve", "compare", "tab=pathways", "method orders"),
    "ordination": Feature("ordination", "compare", "tab=distances", "method"),
    "ordination_figure": Feature(
        "ordination -o a.svg", "compare", "tab=distances", "method format width"
    ),
    "ancestors": Feature("ancestors", "ancestors", chosen="table of node"),
    "ancestors_figure": Feature("ancestors -o a.svg", "ancestors", chosen="of clade format width"),
    "search": Feature("search GAL1", "ancestors", "trace=GAL1"),
    "with_ancestor": Feature(
        "with-ancestor eco,stm -o a.metaphylo", "ancestors", "node=eco,stm", button="Add to the sel"
    ),
    "traits": Feature(f"traits {TRAIT}", "traits", chosen="of"),
    "trait_figure": Feature(f"traits {TRAIT} -o a.svg", "traits", chosen="of labels format"),
    "predict": Feature(f"predict {TRAIT}", "traits", "asking=predict", "table of"),
    "prediction_figure": Feature(
        f"predict {TRAIT} -o a.svg", "traits", "asking=predict", "of format width"
    ),
    "perturbed_figure": Feature(
        "perturbed-tree --rate 0.1 -o a.svg", "robustness", chosen="method kind width"
    ),
    "perturbed_tree": Feature("perturbed-tree --rate 0.1", "robustness", chosen="method kind"),
    "robustness": Feature(f"robustness {ONE}", "robustness", chosen=f"{TRIALS} rates"),
    "split_survival": Feature(f"robustness --report splits {ONE}", "robustness", chosen=TRIALS),
    "survival_figure": Feature(
        f"robustness --report splits --rates 0.1 {ONE} -o a.svg",
        "robustness",
        chosen=f"{TRIALS} width",
    ),
    "moving_organisms": Feature(
        f"robustness --report organisms {ONE}", "robustness", chosen=TRIALS
    ),
    "triangle_inequality": Feature(
        "robustness --report triangles", "robustness", "check=triangles", "methods worst"
    ),
    "simulated_drift": Feature(
        f"robustness --report drift {ONE}",
        "robustness",
        "check=simulation",
        "methods ancestor replicates",
    ),
    "simulated_recovery": Feature(
        f"robustness --report recovery {ONE}",
        "robustness",
        "check=simulation",
        "methods ancestor replicates",
    ),
    "conserved": Feature("conserved", "conserved", chosen="radius threshold pairs"),
    "align_pathway": Feature("align-pathway 00020", "conserved", "kept=modules"),
}
ONLY_COMMANDS_HERE = {
    # Their pages need an upload or a click on a figure, so tests/browser clicks through them.
    "module_steps": "module-steps M00001 eco",
    "neighbours": "neighbours eco",
    "with_neighbours": "info --neighbours 1",
    "predicted_lineages": "lineages",
    "with_predicted_lineages": "lineages -o a.metaphylo",
    "with_metadata": "info --metadata a.tsv",
    "with_functions": "info --functions f.tsv",
    "with_reference": "info --reference a.nwk",
    "import_files": "import a.edges -o a.metaphylo",
}
ELSEWHERE = {
    *("fetch", "fetch_cost", "search_kegg", "refresh_kegg"),  # tests/sources/kegg
    *("tree", "taxonomy"),  # commands and pages get these trees through `figure`
    # They only turn Python's objects into ours, or look after this computer.
    *("Conserved", "Dataset", "Figure", "InputError", "running", "load", "save"),
    *("from_enzymes", "from_graphs", "compound_graph", "build_tree", "score"),
    *("cache_info", "clear_cache"),
}


@pytest.fixture
def calls(monkeypatch):
    """Watches a job. Gives the list of its calls, each as the options that were passed."""

    def watch(name):
        job, seen = getattr(metaphylo, name), []

        @functools.wraps(job)
        def watched(*arguments, **options):
            seen.append(
                dict(zip(inspect.signature(job).parameters, arguments, strict=False)) | options
            )
            return job(*arguments, **options)

        for module in (metaphylo, sys.modules[job.__module__]):
            monkeypatch.setattr(module, name, watched)
        return seen

    return watch


def changed(name, call):
    """The options that have a default, and another value here."""
    declared = options_of(getattr(metaphylo, name))
    with_default = {n: each.default for n, each in declared.items() if n in call}
    return {
        name
        for name, default in with_default.items()
        if default is not inspect.Parameter.empty
        and call[name] != default
        and not (default in ((), None) and call[name] in ([], {}))
    }


def test_the_tables_list_every_function_and_command():
    assert set(metaphylo.__all__) == {*FEATURES, *ONLY_COMMANDS_HERE, *ELSEWHERE}
    lines = [*(each.command for each in FEATURES.values()), *ONLY_COMMANDS_HERE.values()]
    assert COMMANDS.keys() - {line.split()[0] for line in lines} == {"app", "cache", "fetch"}


@pytest.mark.parametrize("name", [*FEATURES, *ONLY_COMMANDS_HERE])
def test_a_command_calls_the_public_function_with_only_what_was_typed(
    name, calls, cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.tsv").write_text("organism\thost\neco\tgut\nbsu\tsoil\n")
    (tmp_path / "f.tsv").write_text("name\tformula\nmine\tR00024\n")
    (tmp_path / "a.nwk").write_text("(eco,(stm,bsu));")
    (tmp_path / "a.edges").write_text("a b\nb c\n")
    line, seen = ONLY_COMMANDS_HERE.get(name) or FEATURES[name].command, calls(name)
    cli(*line.split(), *["--organisms", FEW] * (not re.match("import|traits|predict", line)))
    typed = {flag.rstrip("s") for flag in re.findall(r"--(\w+)", line)}
    by_load = {"organism", "rename", "among", "top"} if re.match("info -|select", line) else set()
    assert seen
    assert {option.rstrip("s") for option in changed(name, seen[0])} <= {
        *typed,
        *by_load,
        "organism",
        "format",
    }


@pytest.mark.parametrize("name", FEATURES)
def test_a_page_calls_the_public_function_with_its_defaults(name, calls, monkeypatch):
    feature, seen = FEATURES[name], calls(name)
    quick = (".pdf", ".png", ".html")
    monkeypatch.setattr(show, "download", lambda _, file, make: file.endswith(quick) or make())
    settings = dict([feature.settings.split("=")] if feature.settings else [])
    app = opened(feature.page, {"organisms": FEW, "tries": "1", "orders": "3", **settings})
    if feature.button:
        next(each for each in app.button if each.label.startswith(feature.button)).click().run()
    assert seen
    assert {option for call in seen for option in changed(name, call)} <= {*feature.chosen.split()}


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
    command = FEATURES[name].command.split()
    printed = cli(*(command[:1] if arguments else command), *arguments.split(), "--data", mixed)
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
