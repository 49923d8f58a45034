"""What version 0.1.0 wrote still opens, whole."""

import shutil
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from metaphylo.store import cache_folder

STORED = Path(__file__).parents[1] / "stored"
ORDER = [f"o0{number}" for number in (5, 3, 4, 2, 1, 0)]
"""Of both trees, as that version drew them."""


def assert_is_the_stored_view(visitor):
    assert not visitor.errors
    for panel in (0, 1):
        assert [label[-3:] for label in visitor.tree_labels(panel)] == ORDER
    drawn = visitor.page.locator(".st-key-trees .view").text_content()
    assert all(word in drawn for word in ("Jaccard", "habitat", "soil", "lake", "gut"))
    assert "reference clades found" in visitor.text
    settings = dict(parse_qsl(urlsplit(visitor.page.url).query))
    assert {"seed": "3", "mmal.share": "1.0", "root": "o05"}.items() <= settings.items()


def test_a_dataset(visit):
    visitor = visit("data?way=upload")
    visitor.drop(STORED / "genomes.metaphylo", until="7 selected")
    rows = visitor.download("Table").decode().splitlines()
    assert len(rows) == 8 and "Life; Group 0; Genus 2" in rows[3]
    visitor.go("Compare")
    assert len(visitor.tree_labels()) == 7


def test_an_analysis_file(visit):
    visitor = visit("data?way=upload")
    visitor.drop(STORED / "compare.metaphylo-analysis", until="6 organisms")
    assert_is_the_stored_view(visitor)


def test_a_stored_link(visit):
    # A plain copy is new, so the link has not expired.
    folders = STORED / "shared", cache_folder() / "shared"
    shutil.copytree(*folders, copy_function=shutil.copyfile, dirs_exist_ok=True)
    assert_is_the_stored_view(visit((STORED / "link.txt").read_text().strip()))


def test_a_link_to_the_earlier_atlas(visit):
    visitor = visit("compare?data=9f6c767c2975&organisms=bsu,eco,mja,sce&left=rdl&right=none")
    assert len(visitor.tree_labels()) == 4
    assert "the atlas has changed" in visitor.text and not visitor.errors
    visitor.go("Data")
    visitor.click("Use these 28")
    assert "the atlas has changed" not in visitor.text
