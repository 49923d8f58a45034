"""Runs the manual's examples, and those of the released manual, each page in an empty folder."""

import re

import pytest

import metaphylo
from metaphylo.cli.commands import COMMANDS
from tests.manual import BLOCK, ROOT, clone_study, follow

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
RELEASED = sorted((ROOT / "tests" / "released").rglob("*.md"))
EXAMPLES = [
    page
    for page in PAGES + RELEASED
    if BLOCK.search(page.read_text()) and page.parent.name != "tutorials"  # test_tutorials
]


def _name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", EXAMPLES, ids=_name)
def test_examples_run(page, cli, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    if page.name == "tutorial.md":
        (tmp_path / "genomes").mkdir()
        for file in request.getfixturevalue("shared_data").glob("annotations/emapper-10/*.gz"):
            (tmp_path / "genomes" / file.name).symlink_to(file)
    if page.name == "study.md":
        clone_study(request.getfixturevalue("shared_data"))
    if page.name == "kegg.md":
        request.getfixturevalue("stand_in_kegg")
    follow(page, cli)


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
    assert COMMANDS.keys() - set(named) == set()
