"""What versions 0.1.0 and 0.2.0 wrote still opens, whole."""

import re
import shutil
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from metaphylo.model import dataset_file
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


@pytest.fixture
def returning(visit, dashboard):
    """Opens an address in one of the three browsers whose uploads 0.2.0 stored."""
    folders = STORED / "uploads", cache_folder() / "uploads"
    shutil.copytree(*folders, copy_function=shutil.copyfile, dirs_exist_ok=True)

    def opened(letter, address):
        cookie = {"name": "metaphylo", "value": letter * 48, "domain": "127.0.0.1", "path": "/"}
        return visit(address, storage_state={"cookies": [cookie]})

    return opened


def saved(visitor, name):
    with visitor.page.expect_download() as started:
        visitor.dataset(name).get_by_role("button", name="Save").click()
    return dataset_file.load(Path(started.value.path()))


def test_uploads_of_0_2_are_listed_with_their_tree_and_metadata(returning):
    visitor = returning("a", "data")
    assert visitor.datasets == ["o00, o01 and 2 more", "o00, o01 and 5 more"]
    assert len(saved(visitor, "2 more")) == 4
    whole = saved(visitor, "5 more")
    assert len(whole) == 7 and whole.metadata["habitat"]["o06"] == "vent"
    assert re.findall(r"o0\d", whole.reference) == list(whole.ids)
    visitor.on_dataset("5 more", "Open")
    assert "6 selected" in visitor.text

    bookmark = "data=~038e25333f71cc41&newick=~20eacc58210ea74a&metadata=~fd63e4fce789747f"
    visitor.open(f"compare?{bookmark}&organisms=o00,o01,o02,o03,o04&colour=column:habitat")
    assert "reference clades found" in visitor.text and not visitor.errors
    assert "lake" in visitor.page.locator(".st-key-trees .view").text_content()


def test_a_tree_that_0_2_kept_for_the_atlas_is_listed(returning):
    visitor = returning("c", "data")
    visitor.on_dataset("Atlas with your tables", "Open")
    visitor.go("Compare")
    assert "5 organisms" in visitor.text and "reference clades found" in visitor.text


def test_homologs_of_0_2_stay_with_their_networks(returning):
    visitor = returning("b", "data")
    assert saved(visitor, "fly, worm").homologs
    visitor.on_dataset("fly, worm", "Open")
    visitor.go("Conserved regions")
    assert "pairs of homologs share more interaction partners" in visitor.text


def test_an_analysis_file_with_homologs(visit):
    visitor = visit("data?way=upload")
    visitor.drop(STORED / "networks.metaphylo-analysis", until="6 of the 6 nodes in both networks")
    visitor.go("Data")
    assert saved(visitor, "networks").homologs
