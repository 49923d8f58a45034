import pytest

import metaphylo
from metaphylo.model import dataset_file

FILES = {
    "a.ko": "K00016\nK00873\n",
    "b.ko": "K00016\nK01679\n",
    "c.ko": "K00873\nK01679\n",
    "checkm.tsv": "Name\tCompleteness\na\t90\nb\t50\nc\t70\n",
    "earlier.nwk": "((a,b),c);",
    "a.emapper.seed_orthologs": "g1\tg2\ng2\tg3\n",
    "pairs.txt": "g1\tg2\ng2\tg3\n",
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    for name, text in FILES.items():
        (tmp_path / "in" / name).write_text(text)
    return tmp_path / "in"


def ids_in(path):
    return dataset_file.load(path).ids


def test_a_partial_import_neither_replaces_a_dataset_nor_loses_the_good_files(cli, folder):
    output = folder / "mine.metaphylo"
    cli("import", folder, "-o", output)
    before = output.read_bytes()
    (folder / "b.ko").write_text("K00016\nK0167\nK00873\n")
    assert "b.ko, line 2: 'K0167'" in cli("import", folder, "-o", output, code=2).err
    assert output.read_bytes() == before
    assert ids_in(folder / "mine.partial.metaphylo") == ("a", "c")

    cli("import", folder / "b.ko", "-o", output, "--skip-bad", code=2)
    assert output.read_bytes() == before
    cli("import", folder, "-o", folder.parent / "new", code=2)
    cli("import", folder, "-o", output, "--skip-bad")
    assert ids_in(output) == ids_in(folder.parent / "new") == ("a", "c")


def test_no_input_is_overwritten(cli, folder):
    assert "is also an input" in cli("import", folder, "-o", folder / "a.ko", code=2).err
    assert (folder / "a.ko").read_text() == FILES["a.ko"]


def test_a_file_in_which_nothing_maps_fails(cli, folder, tmp_path):
    (folder / "d.ko").write_text("K02863\n")
    assert "d: left out: none of its KOs" in cli("import", folder, "-o", tmp_path / "x", code=2).err


def test_only_a_named_tree_becomes_the_reference(cli, folder, tmp_path):
    output, tree = tmp_path / "out", folder / "earlier.nwk"
    for more, reference in (
        ([], None),
        ([tree], "((a,b),c);"),
        (["--reference", tree], "((a,b),c);"),
    ):
        cli("import", folder, *more, "-o", output)
        assert dataset_file.load(output).reference == reference
    tree.write_text("((x,y),z);")
    assert "Only 0 of" in cli("import", folder, "--reference", tree, "-o", output, code=2).err


def test_completeness_filters_and_neighbours_are_listed(cli, folder, tmp_path):
    cli("import", folder, "--min-completeness", "70", "-o", tmp_path / "out")
    assert ids_in(tmp_path / "out") == ("a", "c")
    lines = cli("neighbours", "a", "--data", tmp_path / "out", "--top", "2").out.splitlines()
    assert lines[0].startswith("organism\tname\tdistance\tlineage") and len(lines) == 3


def test_a_split_may_name_its_file(cli, folder, tmp_path):
    (folder / "bins.txt").write_text("x_1\tK00016\ny_1\tK00873\n")
    (folder / "one.txt").write_text("contig_1\tK00016\n")
    cli("import", folder, "--split", "bins.txt=_", "-o", tmp_path / "out")
    assert ids_in(tmp_path / "out") == ("a", "b", "c", "one", "x", "y")
    assert (
        "bin.txt" in cli("import", folder, "--split", "bin.txt=_", "-o", tmp_path / "x", code=2).err
    )
    assert metaphylo.import_files(folder / "bins.txt", split=1).ids == ("x", "y")


def test_network_filters_reach_the_reader(cli, shared_data, tmp_path):
    folder, output = shared_data / "interactions" / "formats", tmp_path / "out"
    links = folder / "string-links-detailed.txt"
    assert " 4 edges" in cli("import", links, "--min-score", "400", "-o", output).err
    for filters, edges in ({"physical_only": True}, 24), ({}, 50):
        with pytest.warns(UserWarning, match="mixes the organisms"):
            dataset = metaphylo.import_files(folder / "biogrid.tab3.txt", **filters)
        assert len(dataset.catalogue.steps) == edges


def test_two_tools_models_of_one_genome_are_both_kept(cli, shared_data, tmp_path):
    folder, stem = shared_data / "models" / "gapseq-eval", "GCF_000016525_1"
    models = [folder / tool / f"{stem}.xml.gz" for tool in ("carveme", "modelseed")]
    cli("import", *models, folder / "organisms.tsv", "-o", tmp_path / "out")
    one, other = dataset_file.load(tmp_path / "out").organisms
    assert (one.id, other.id) == (f"{stem}.carveme", f"{stem}.modelseed")
    assert one.name == other.name and one.name.startswith("Methanobrevibacter")
