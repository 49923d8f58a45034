"""Runs the manual: each page's ``sh`` and ``python`` blocks, in order, in an empty folder."""

import io
import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from Bio import Phylo

import metaphylo
from metaphylo.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
RELEASED = sorted((ROOT / "tests" / "released").glob("*.md"))
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def _name(page):
    return f"{page.parent.name}/{page.stem}"


@pytest.mark.parametrize(
    "page", [p for p in PAGES + RELEASED if BLOCK.search(p.read_text())], ids=_name
)
def test_examples_run(page, cli, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    if page.parent.name == "tutorials" or page.name == "tutorial.md":
        (tmp_path / "genomes").mkdir()
        for file in request.getfixturevalue("shared_data").glob("annotations/emapper-10/*.gz"):
            (tmp_path / "genomes" / file.name).symlink_to(file)
    if page.name == "kegg.md":
        request.getfixturevalue("stand_in_kegg")
    names = {}
    for language, text in BLOCK.findall(page.read_text()):
        if language == "python":
            exec(text, names)
            continue
        for line in text.replace("\\\n", " ").splitlines():
            words = shlex.split(line, comments=True)
            if words[:1] == ["metaphylo"] and words[1] != "app":
                printed = cli(*words[1:])
                if "-o" in words:
                    _assert_well_formed(Path(words[words.index("-o") + 1]))
                elif words[1] == "tree":
                    assert Phylo.read(io.StringIO(printed.out), "newick").count_terminals() > 2
                elif "--dry-run" in words or "--refresh" in words or "clear" in words:
                    assert re.search("request|Refreshed|Cleared", printed.out + printed.err)
                else:
                    assert not pd.read_csv(io.StringIO(printed.out), sep="\t").iloc[:, 1:].empty


def _assert_well_formed(file):
    """The file is what its ending says, and is not empty."""
    if file.suffix == ".metaphylo":
        assert len(metaphylo.load(file))
    elif file.suffix in (".nwk", ".nex"):
        assert (
            Phylo.read(file, "newick" if file.suffix == ".nwk" else "nexus").count_terminals() > 2
        )
    elif file.suffix in (".svg", ".graphml", ".xml"):
        assert len(list(ElementTree.parse(file).iter())) > 10
    elif file.suffix in (".tsv", ".csv"):
        table = pd.read_csv(file, sep="," if file.suffix == ".csv" else "\t")
        assert not table.iloc[:, 1:].empty
    else:
        starts = {
            ".txt": b"DATASET_",
            ".phy": b"   ",
            ".html": b"<!doctype",
            ".pdf": b"%PDF",
            ".png": b"\x89PNG",
            ".zip": b"PK",
        }
        assert file.read_bytes().startswith(starts[file.suffix])


@pytest.mark.parametrize("page", PAGES, ids=_name)
def test_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


def test_the_api_page_names_everything():
    tables = re.findall(r"^\|.*", (ROOT / "docs" / "api.md").read_text(), re.MULTILINE)
    named = set(re.findall(r"`(\w+)[`(]", "\n".join(tables)))
    assert set(metaphylo.__all__) - named == set()


def test_the_commands_page_names_every_command():
    first_cells = re.findall(
        r"^\|([^|]*)", (ROOT / "docs" / "commands.md").read_text(), re.MULTILINE
    )
    named = re.findall(r"`([\w-]+)", " ".join(first_cells))
    assert {command.name for command in app.registered_commands} - set(named) == set()
