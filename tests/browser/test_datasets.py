"""Nothing displaces one of a visitor's datasets."""

import re
from pathlib import Path

import metaphylo
from metaphylo.model import dataset_file
from metaphylo.store import cache_folder
from tests.builders import ko_dataset

FIRST, SECOND = "mybsu, myeco", "mymja, mysau"


def bring(visitor, genomes, names):
    visitor.bring(*(genomes[name] for name in names.split(", ")), button="Use these 2")


def assert_opens(visitor, name):
    visitor.on_dataset(name, "Open")
    rows = visitor.download("Table").decode().splitlines()[1:]
    assert [row.split("\t")[0] for row in rows] == name.split(", ")


def stored():
    return {path: path.read_bytes() for path in (cache_folder() / "uploads").iterdir()}


def test_back_and_an_upload_from_a_bookmark_lose_nothing(visit, genomes):
    visitor = visit("data?way=upload")
    bring(visitor, genomes, FIRST)
    before = stored()
    with visitor.answered():
        visitor.page.go_back()
    assert "28 selected" in visitor.text and visitor.datasets == [FIRST]
    visitor.open("compare?organisms=eco,bsu,mja,sau")
    assert "Your datasets" in visitor.text and stored() == before

    bring(visitor, genomes, SECOND)
    assert visitor.datasets == [FIRST, SECOND]
    assert_opens(visitor, FIRST)
    assert_opens(visitor, SECOND)


def test_a_table_added_to_a_colleagues_link_makes_a_new_dataset(
    visit, genomes, genomes_zip, tmp_path
):
    colleague = visit("data?way=upload")
    colleague.bring(genomes_zip)
    link = colleague.share(store=True)
    visitor = visit("data?way=upload")
    bring(visitor, genomes, SECOND)
    before = stored()
    visitor.open(link)
    assert "5 selected" in visitor.text and stored() == before

    (tmp_path / "places.csv").write_text("genome,habitat\nmyeco,gut\nmybsu,soil\nmymja,vent\n")
    visitor.bring(tmp_path / "places.csv", button="Apply to")
    assert visitor.datasets == ["mybsu, myeco and 3 more", SECOND]
    assert "shared" not in visitor.settings
    visitor.reload()
    assert "5 selected" in visitor.text
    assert_opens(visitor, SECOND)
    colleague.reload()
    assert colleague.datasets == ["mybsu, myeco and 3 more"]


def test_two_tabs_keep_each_others_datasets(visit, genomes):
    visitor = visit("data?way=upload")
    first_tab = visitor.page
    second_tab = visitor.new_tab("data?way=upload").page
    bring(visitor, genomes, SECOND)
    visitor.page = first_tab
    bring(visitor, genomes, FIRST)
    assert visitor.datasets == [FIRST, SECOND]
    visitor.page = second_tab
    visitor.reload()
    assert_opens(visitor, FIRST)


def test_a_dataset_is_renamed_saved_and_deleted(visit, genomes):
    visitor = visit("data?way=upload")
    bring(visitor, genomes, FIRST)
    address = visitor.page.url
    bring(visitor, genomes, SECOND)
    assert re.search(r"2 organisms · [\d.]+ [kM]B · \d+ \w+ 20\d\d", visitor.text)

    name = "**Lake** :red[mud]/<b>"
    visitor.on_dataset(FIRST, "Rename")
    visitor.page.get_by_role("dialog").get_by_role("textbox").fill(name)
    visitor.click("Use this name")
    assert visitor.datasets == [name, SECOND]
    with visitor.page.expect_download() as started:
        visitor.dataset("Lake").get_by_role("button", name="Save").click()
    assert started.value.suggested_filename == "Lake-red-mud-b.metaphylo"
    assert dataset_file.load(Path(started.value.path())).ids == ("mybsu", "myeco")

    visitor.on_dataset("Lake", "Delete")
    visitor.click("Delete it")
    assert visitor.datasets == [SECOND] and "2 selected" in visitor.text
    assert "does not hold the uploaded organisms" in visitor.open(address).text


def test_a_large_dataset_opens_with_all_its_genomes(visit, tmp_path):
    genomes = ko_dataset({f"g{number}": ["K00844", "K01810"] for number in range(250)})
    metaphylo.save(genomes, path := tmp_path / "study.metaphylo")
    visitor = visit("data?way=upload")
    visitor.upload("Files or zip", path)
    assert "250 selected" in visitor.text


def test_a_file_of_225_mb_reaches_the_importer(visit, tmp_path):
    with (tmp_path / "large.bin").open("wb") as file:
        file.truncate(225 << 20)
    visitor = visit("data?way=upload")
    assert "500MB" in visitor.text
    with visitor.page.expect_response(re.compile("upload_file")) as sent:
        visitor.page.locator("input[type=file]").first.set_input_files(tmp_path / "large.bin")
    assert sent.value.ok
