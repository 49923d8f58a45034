import io
import subprocess
import sys

import pandas as pd
import pytest
from Bio import Phylo

import metaphylo
from metaphylo.model import dataset_file
from metaphylo.model.catalogue import Step
from tests.builders import dataset_of

FIVE = "eco,stm,bsu,sau,mja"


def table(text):
    return pd.read_csv(io.StringIO(text), sep="\t", index_col=0, keep_default_na=False)


def test_a_tree_loads_no_library_that_it_does_not_need():
    code = (
        "import sys, metaphylo.cli as c; c.main(['tree', '--preset=green-14', '--method=jaccard']);"
        "assert not {'pandas', 'plotly', 'networkx', 'Bio'} & sys.modules.keys()"
    )
    assert (
        b"cte:"
        in subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    )


def test_help_loads_no_heavy_library():
    code = "import sys, metaphylo.cli as c; c.main(['--help']); assert 'numpy' not in sys.modules"
    result = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert "compare" in result.stdout


def test_info_gives_the_graph_sizes(cli, kegg2018_file):
    info = table(cli("info", "--data", kegg2018_file, "--organisms", "hsa,mge").out)
    assert " ".join(info) == "name source reactions compounds edges lineage enzymes"
    assert info.iloc[:, 2:5].to_numpy().tolist() == [[1773, 1608, 2179], [188, 230, 280]]


def test_distances_with_an_option(cli, kegg2018_file):
    flags = "--data", kegg2018_file, "--organisms", "hsa,ypk", "--option", "stage3=false"
    matrix = table(cli("distances", "--method", "rdl", *flags).out)
    assert matrix.loc["hsa", "ypk"] == pytest.approx(1.004979, abs=1e-6)
    assert "belongs to the method rdl" in cli("distances", *flags, code=2).err


def test_the_command_line_and_python_agree(cli, tmp_path):
    (tmp_path / "ids").write_text(FIVE.replace(",", "\n"))
    dataset = metaphylo.load(organisms=FIVE.split(","))
    flags = "tree", "--method", "mmal", "--organisms", f"@{tmp_path}/ids", "--seed", 3
    result = cli(*flags)
    written, made = (
        Phylo.read(io.StringIO(result.out), "newick"),
        metaphylo.tree(dataset, "mmal", seed=3),
    )
    assert written.distance("eco", "mja") == pytest.approx(made.distance("eco", "mja"))
    assert "pathways" in result.err
    assert f"dataset={made.provenance['dataset'][:12]} " in result.err
    assert f"dataset={made.provenance['dataset']} " in cli(*flags, "--verbose").err
    scores = table(cli("compare", "--organisms", FIVE).out)
    pd.testing.assert_frame_equal(scores, metaphylo.compare(dataset), check_dtype=False, atol=1e-6)


def test_a_reference_of_ones_own(cli, tmp_path):
    cli("tree", "--preset", "green-14", "--method", "rdl", "-o", tmp_path / "rdl.nwk")
    scores = table(cli("compare", "--preset", "green-14", "--reference", tmp_path / "rdl.nwk").out)
    assert scores.loc["rdl", "clade_recovery"] == 1 > scores.loc["mmal", "clade_recovery"]


def test_a_preset_says_whom_it_lacks(cli):
    assert "mmu, rno" in cli("info", "--preset", "alberich-8").err


@pytest.fixture
def odd_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def only(pathway):
        return [
            Step.of(pathway=pathway, reactions="R", substrates="a", products="b", reversible=True)
        ]

    odd = dataset_of({"a": only("00010"), "b": only("00010"), "c": only("00020"), "hollow": []})
    dataset_file.save(odd, tmp_path / "odd")
    (tmp_path / "cut").write_bytes((tmp_path / "odd").read_bytes()[:200])
    (tmp_path / "map.xml").write_text('<pathway name="path:eco00010" org="eco" number="00010"><en')
    (tmp_path / "kept").write_text("earlier work")
    return tmp_path


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tree --organisms eco,bsu,ecoli", "Unknown organism 'ecoli'; did you mean"),
        ("tree --organisms eco,bsu", "at least three organisms"),
        ("tree --organisms @absent", "absent: No such file"),
        ("tree --data odd", "hollow is empty"),
        ("tree --data odd --organisms a,b,c --method mmal --option share=1", "share=0.5"),
        ("tree --data cut", "cut: not a metaphylo dataset"),
        ("tree --data absent", "cannot be read"),
        ("tree --preset nine", "choose from familiar"),
        ("tree --method best", "choose from mmal"),
        ("tree --option stage3", "NAME=VALUE"),
        ("tree --seed x", "--seed"),
        ("tree --preset green-14 --threads 0", "threads"),
        ("tree --format gif", "choose from newick"),
        ("compare --preset green-14 --reference map.xml", "map.xml"),
        ("import map.xml", "map.xml, line 1"),
        ("import kept", "is also an input"),
        ("tree --data kept", "is also an input"),
        ("info --organisms @kept", "is also an input"),
        ("compare --reference kept", "is also an input"),
        ("conserved --homologs ./kept", "is also an input"),
        ("tree --organisms eco,bsu,mja --outgroup eco,bsu,mja", "cannot be the whole tree"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(cli, odd_files, arguments, message):
    result = cli(*arguments.split(), "-o", "kept", code=2)
    assert message in result.err
    assert (result.out, result.err.count("\n")) == ("", 1)
    assert (odd_files / "kept").read_text() == "earlier work"


def test_import_of_organisms_maps(cli, shared_data, tmp_path):
    maps = shared_data / "kegg-2018" / "maps"
    cli("import", maps / "hsa", maps / "mmu", "-o", tmp_path / "two")
    assert table(cli("info", "--data", tmp_path / "two").out)["reactions"].tolist() == [1777, 1722]


@pytest.mark.parametrize(
    ("command", "file", "start"),
    [
        ("tree", "t.svg", "<svg"),
        ("tree", "T.NEX", "#NEXUS"),
        ("tree", "t.xml", "<?xml"),
        ("tree", "t.html", "<!doctype"),
        ("tree", "t.txt", "("),
        ("tree --format newick", "t.svg", "("),
        ("distances", "d.phy", "    5\nbsu       "),
        ("distances", "d.csv", "organism,bsu,"),
        ("compare", "c.csv", "method,clade_recovery,"),
        ("info", "i.txt", "organism\tname"),
        ("ordination", "o.svg", "<svg"),
        ("conserved", "c.graphml", "<?xml"),
    ],
)
def test_the_format_follows_the_ending(cli, tmp_path, command, file, start):
    cli(*command.split(), "--organisms", FIVE, "-o", tmp_path / file)
    assert (tmp_path / file).read_text().startswith(start)


def test_a_table_is_not_written_under_a_figures_name(cli, tmp_path):
    printed = cli("compare", "--organisms", FIVE, "-o", tmp_path / "c.svg", code=2)
    assert "cannot write svg" in printed.err


def test_choices_of_organisms_add_up(cli):
    flags = "--preset", "green-14", "--organisms", "eco", "--taxon", "Archaea", "--count", 3
    assert len(table(cli("info", *flags).out)) == 14 + 1 + 3


def test_no_file_gets_other_content_than_its_ending_promises(cli, tmp_path):
    flags = "tree", "--preset", "green-14", "--heatmap", "modules", "-o"
    assert "cannot write tiff" in cli(*flags, tmp_path / "figure.tif", code=2).err
    said = cli(*flags, tmp_path / "tree.nwk").err
    assert "no tracks" in said
    assert "heatmap shows" not in said


def test_a_dataset_is_not_printed_on_a_terminal(cli, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert "-o FILE" in cli("select", "--preset", "green-14", code=2).err
