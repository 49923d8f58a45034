"""What one function returns, the next one takes."""

import inspect
import pickle
import subprocess
import sys

import nbclient
import nbformat
import pandas as pd
import pytest
import skbio

import metaphylo
from metaphylo.api.options import options_of

JOBS = [name for name in metaphylo.__all__ if hasattr(getattr(metaphylo, name), "options")]


@pytest.fixture(scope="module")
def data():
    return metaphylo.load(preset="familiar")


@pytest.mark.parametrize("settings", [{}, {"method": "mmal"}, {"support": 4}])
def test_a_tree_is_drawn_as_its_method_draws_it(data, settings):
    drawn = metaphylo.figure(data, metaphylo.tree(data, **settings))
    assert drawn.trees[0].splits == metaphylo.figure(data, **settings).trees[0].splits
    assert drawn.provenance[settings.get("method", "weighted")]["dataset"] == data.digest
    assert ("Support" in drawn) == ("support" in settings)


def test_a_changed_tree_is_no_longer_the_methods(data):
    tree = metaphylo.tree(data)
    tree.prune("eco")
    with pytest.warns(UserWarning, match="lacks 1 of the organisms: eco"):
        drawn = metaphylo.figure(data, tree, "reference")
    assert "Your tree" in drawn and "weighted" not in drawn.provenance


def test_ancestors_on_a_built_tree_are_those_of_its_method_and_as_circular(data):
    tables = []
    for tree in (metaphylo.tree(data), "weighted"):
        with pytest.warns(UserWarning, match="circular"):
            tables.append(metaphylo.ancestors(data, "branches", tree=tree).set_index("tips"))
    assert tables[0]["losses"].to_dict() == pytest.approx(tables[1]["losses"].to_dict(), rel=0.01)


def test_a_matrix_has_the_ordination_of_its_method(data):
    matrix, axes = metaphylo.distances(data), ["pcoa1", "pcoa2"]
    expected = metaphylo.ordination(data)[axes]
    pd.testing.assert_frame_equal(metaphylo.ordination(matrix)[axes], expected)
    assert "Ordination of Weighted distances" in metaphylo.ordination_figure(data, matrix)
    theirs = skbio.DistanceMatrix(matrix.to_numpy(), matrix.index)
    assert metaphylo.build_tree(theirs).count_terminals() == len(data)


def test_a_tree_of_scikit_bio_is_a_tree(data):
    tree = skbio.TreeNode.read(["((eco,stm),(bsu,sau),mja);"])
    part = metaphylo.select(data, "eco,stm,bsu,sau,mja")
    assert set(metaphylo.figure(part, tree).trees[0].tips) == set(part)
    assert len(metaphylo.ancestors(part, "branches", tree=tree)) >= 7


@pytest.mark.parametrize("name", ["light", None])
def test_a_series_is_a_trait(name):
    example = metaphylo.load(preset="traits")
    column = metaphylo.traits(example, "Phototroph")
    series = (pd.Series(dict(example.metadata["Phototroph"]), name=name) == "yes").iloc[::-1]
    assert metaphylo.traits(example, series)["p"].equals(column["p"])


def test_organisms_come_as_a_list_a_mask_or_a_clade(data):
    methanogens = metaphylo.table(data, "modules")["M00567"] == 1
    clade = metaphylo.taxonomy(data).common_ancestor("syn", "ana")
    assert metaphylo.select(data, ["eco", "bsu"]).ids == ("bsu", "eco")
    assert "mja" in metaphylo.select(data, methanogens) and methanogens.sum() < 4
    assert metaphylo.select(data, clade).ids == ("ana", "syn")


def test_files_come_as_a_list(tmp_path):
    paths = [tmp_path / "a.edges", tmp_path / "b.edges"]
    for path in paths:
        path.write_text("x y\ny z\n")
    assert metaphylo.import_files(paths).ids == metaphylo.import_files(*paths).ids == ("a", "b")


def test_a_figure_is_text_that_saves_itself(data, tmp_path):
    figure = metaphylo.figure(data)
    assert figure.startswith("<svg") and figure._repr_svg_() == figure
    assert pickle.loads(pickle.dumps(figure)).drawing == figure.drawing
    for ending, start in (("svg", b"<svg"), ("pdf", b"%PDF"), ("png", b"\x89PNG")):
        figure.save(tmp_path / f"tree.{ending}")
        assert (tmp_path / f"tree.{ending}").read_bytes().startswith(start)
    with pytest.raises(metaphylo.InputError, match="cannot write jpeg"):
        figure.save(tmp_path / "tree.jpg")


def test_changing_a_table_changes_no_later_one(data):
    for job in (metaphylo.distances, metaphylo.table, metaphylo.compare):
        first = job(data)
        first.iloc[0, 0] = 7
        assert job(data).iloc[0, 0] != 7


@pytest.mark.parametrize("name", JOBS)
def test_a_job_pickles_and_documents_each_parameter(name):
    job = getattr(metaphylo, name)
    assert pickle.loads(pickle.dumps(job)) is job
    named = [n for n, p in inspect.signature(job).parameters.items() if p.kind != p.VAR_KEYWORD]
    assert sorted(named) == sorted(options_of(job))
    assert [each for each in named if f"\n{each}\n    " not in job.__doc__] == []


def test_mypy_sees_real_types_in_a_users_script(tmp_path):
    types = {
        "data": "Dataset",
        "metaphylo.select(data, ['eco'])": "Dataset",
        "metaphylo.tree(data)": "BaseTree.Tree",
        "metaphylo.figure(data)": "Figure",
        "metaphylo.figure(data, format='pdf')": "bytes",
        "metaphylo.conserved(data)": "Conserved",
    }
    lines = ["import metaphylo", "data = metaphylo.load()", *(f"reveal_type({t})" for t in types)]
    (tmp_path / "script.py").write_text("\n".join([*lines, "metaphylo.misfits(data, top='3')"]))
    command = [sys.executable, "-m", "mypy", "--cache-dir=/dev/null", "script.py"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    *revealed, error = (line for line in printed.splitlines() if line.startswith("script.py"))
    assert [kind in line for kind, line in zip(types.values(), revealed, strict=True)] == [True] * 6
    assert 'incompatible type "str"; expected "int"' in error


def test_a_notebook_goes_from_import_to_a_figure(shared_data, tmp_path):
    cells = [
        f"import metaphylo\ndata = metaphylo.import_files({str(shared_data)!r} + '/arsenophonus"
        "/ko_hits-MATRIX.txt')\ndata",
        "metaphylo.modules(data, 'biotin').iloc[:, :4]",
        "metaphylo.figure(data, metaphylo.tree(data), heatmap='modules')",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    nbclient.execute(notebook, cwd=str(tmp_path), timeout=300)
    summary, table, figure = (cell.outputs[-1].data for cell in notebook.cells)
    assert "45 organisms" in summary["text/plain"]
    assert "Biotin" in table["text/html"]
    assert figure["image/svg+xml"].startswith("<svg")
