"""Names and ids that hold HTML, Markdown or a formula stay text, on pages and in downloads."""

import csv
import io
import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
import skbio
from Bio import Phylo

from metaphylo.analyses.selection.presets import PRESETS
from metaphylo.model import dataset_file
from metaphylo.model.dataset import Dataset
from metaphylo.sources import atlas
from tests.browser import driver

MARKUP = "<img src=x onerror=document.title='run'> **bold** www.example.org"
FORMULA = "=HYPERLINK(1) :smile: $x$"
NAMES = {
    "afu": "Archæoglobus 'fulgidus' (DSM 4304)",
    "mja": 'Méthano "janna" [JAL-1], x:y;z',
    "eco": MARKUP,
    "bsu": FORMULA,
}
IN_TREE_FILES = {
    NAMES["afu"]: "Archæoglobus ‘fulgidus’ (DSM 4304)",
    NAMES["mja"]: 'Méthano "janna" (JAL-1), x:y,z',
    MARKUP: MARKUP.replace("'", "’"),
}
"""R and ete3 cannot read apostrophes, square brackets or semicolons in a name."""
IDS = {"afu": "=1+1", "mja": "<img src=x>"}
VIEWS = {
    "": 0,
    "data": 8,
    "compare?clade=eco&names=on": 15,
    **{f"compare?tab={tab}": 1 for tab in ("scores", "misfits")},
    "compare?tab=pair": 2,
    "compare?tab=distances": 6,
    "robustness?tries=1&rate=0.5": 6,
    "robustness?check=triangles": 1,
    "conserved": 7,
    "conserved?kept=tables": 2,
    "conserved?kept=modules": 3,
}
"""Each address, and how many files it offers."""


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    plain = atlas.load().select(set(PRESETS["heymans-16"].ids) - {"sce"})
    organisms = [
        replace(o, id=IDS.get(o.id, o.id), name=NAMES.get(o.id, o.name)) for o in plain.organisms
    ]
    misplaced = plain.row("bsu")  # so that the table of misfits has a row
    organisms[misplaced] = replace(organisms[misplaced], lineage=plain.organism("mja").lineage)
    path = tmp_path_factory.mktemp("names") / "data"
    dataset = Dataset.of(plain.catalogue, organisms, plain.has_step(), plain.sources.values())
    dataset_file.save(dataset, path)
    with driver.server("--data", path) as started:
        started.names = {IN_TREE_FILES.get(o.name, o.name) for o in organisms}
        yield started


def downloads(page):
    """The name and text of every file on the page and in its Download menu."""
    files = files_in(page)
    if (menu := page.get_by_test_id("stPopoverButton").filter(has_text="Download")).count():
        menu.first.click()
        page.get_by_role("button", name="Newick").first.wait_for()
        files |= files_in(page.get_by_test_id("stPopoverBody"))
    return files


def files_in(place):
    files = {}
    for button in place.get_by_test_id("stDownloadButton").locator("button:visible").all():
        button.page.wait_for_timeout(120)  # Chromium drops more than ten downloads a second
        with button.page.expect_download() as started:
            button.click()
        files[started.value.suggested_filename] = Path(started.value.path()).read_text(
            errors="replace"
        )
    return files


def assert_nothing_was_rendered(page, title="metaphylo"):
    assert not page.locator('img[src="x"], a[href*="example.org"], .katex').count()
    assert not page.locator("strong").get_by_text("bold", exact=True).count()
    assert title in page.title()


def assert_holds_only_text(name, text, names, context):
    match Path(name).suffix:
        case ".tsv":
            cells = [cell for row in csv.reader(io.StringIO(text), "excel-tab") for cell in row]
            assert not [cell for cell in cells if cell.startswith("=")]
        case ".svg" | ".xml" | ".graphml":
            assert not [each for each in ElementTree.fromstring(text).iter() if "img" in each.tag]
        case ".html":
            page = context.new_page()
            page.set_content(text)
            assert_nothing_was_rendered(page, re.search("<title>(.*?)</title>", text)[1])
        case ".nwk":
            assert {tip.name for tip in skbio.TreeNode.read([text]).tips()} == names
        case ".nex":
            tree = Phylo.read(io.StringIO(text), "nexus")
            assert tree.count_terminals() == len(names)
        case ".txt":
            rows = text.partition("\nDATA\n")[2].splitlines()
            assert len({row.split("\t")[0] for row in rows}) == len(names)
        case ".pdf" | ".png":
            assert text[1:4] == Path(name).suffix[1:].upper()
        case ".phy":
            count, *rows = text.splitlines()
            assert {len(row.split()) for row in rows} == {int(count) + 1}
        case _:
            pytest.fail(f"{name} has no check")


@pytest.mark.parametrize(("address", "count"), VIEWS.items())
def test_a_view_and_its_files(visit, server, address, count):
    visitor = visit(address, server)
    assert_nothing_was_rendered(visitor.page)
    files = downloads(visitor.page)
    assert len(files) == count
    for name, text in files.items():
        assert_holds_only_text(name, text, server.names, visitor.context)


def test_names_are_shown_whole(visit, server):
    visitor = visit("compare?clade=eco&names=on", server)
    assert MARKUP in visitor.text
    visitor.page.get_by_role("button", name="Download").first.click()
    for format_ in ("Newick", "PhyloXML"):
        tree = Phylo.read(io.StringIO(visitor.download(format_).decode()), format_.lower())
        assert {tip.name for tip in tree.get_terminals()} == server.names
    assert f"\t'{FORMULA}" in visitor.open("data").download("Table").decode()
