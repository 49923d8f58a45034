"""Nothing loses a visitor's uploads, and nothing passes them on unasked."""

import re
import shutil
import zipfile
from io import BytesIO
from urllib.parse import parse_qsl, urlsplit

from metaphylo.model import analysis_file, dataset_file
from tests.browser import driver


def add_tree_and_metadata(visitor, folder):
    (folder / "own.nwk").write_text("((myeco,mystm),(mybsu,mysau),mymja);")
    rows = "myeco,gut\nmystm,gut\nmybsu,soil\nmysau,skin\nmymja,secret vent\n"
    (folder / "places.csv").write_text(f"genome,habitat\n{rows}")
    visitor.page.get_by_role("button", name="Your tree and metadata").click()
    visitor.upload("Newick tree", folder / "own.nwk")
    visitor.upload("Table of metadata", folder / "places.csv")
    visitor.page.keyboard.press("Escape")


def test_uploads_outlast_a_reload_a_new_tab_and_a_restart_in_their_browser(
    visit, genomes_zip, tmp_path
):
    settings = {"port": driver.free_port(), "METAPHYLO_CACHE": tmp_path / "cache"}
    with driver.server(**settings) as server:
        owner = visit("data", server)
        assert not (tmp_path / "cache" / "uploads").exists()
        owner.bring(genomes_zip)
        add_tree_and_metadata(owner, tmp_path)
        address = owner.page.url
        owner.reload()
        assert "5 selected" in owner.text and not owner.errors

        stranger = visit(address, server)
        assert len(stranger.errors) == 1
        stranger.click("Start afresh")
        assert "28 selected" in stranger.text and not stranger.errors

    with driver.server(**settings) as server:
        assert "5 selected" in owner.new_tab(address).text
        owner.go("Compare")
        assert "5 organisms from your dataset" in owner.text
        assert "reference clades found" in owner.text

        owner.go("Data")
        owner.click("Delete")
        owner.click("Keep it")
        assert "5 selected" in owner.text
        owner.click("Delete")
        owner.click("Delete it")
        assert "28 selected" in owner.text
        assert len(owner.new_tab(address).errors) == 1
    assert sum(file.stat().st_size for file in (tmp_path / "cache" / "uploads").iterdir()) < 100


def test_a_long_selection_outlasts_a_reload_also_where_the_server_gets_no_cookie(visit):
    visitor = visit("data?way=taxon")
    visitor.pick("Taxon", "Bacteria (")
    visitor.type("How many of the", "400")
    visitor.click("Use these 400")
    visitor.reload()
    assert "400 selected" in visitor.text
    # The page's scripts see a cookie on this path, and the server's connection does not.
    (cookie,) = (each for each in visitor.context.cookies() if each["name"] == "metaphylo")
    address = visitor.page.url
    visitor.page.close()
    visitor.context.clear_cookies(name="metaphylo")
    visitor.context.add_cookies([cookie | {"path": "/data"}])
    visitor.new_tab(address).page.get_by_text("400 selected").wait_for()


def test_no_step_on_the_data_page_loses_uploads(visit, genomes, tmp_path):
    visitor = visit("data")
    visitor.click("Your files", "tab")
    visitor.drop(genomes["myeco"], genomes["mybsu"], until="Use these 2 organisms")
    visitor.click("Preset", "tab")
    visitor.go("Compare")
    visitor.go("Data")
    visitor.click("Your files", "tab")
    visitor.drop(genomes["mymja"], until="Use these 3 organisms")
    visitor.click("Use these 3 organisms")

    visitor.click("Preset", "tab")
    visitor.click("Use these 28")
    # A corrected genome, and one that has the id of a selected atlas organism.
    corrected = shutil.copy(genomes["mysau"], tmp_path / "mybsu.txt")
    namesake = shutil.copy(genomes["mymja"], tmp_path / "eco.txt")
    visitor.bring(corrected, namesake, button="Add to my earlier ones")
    assert "30 selected" in visitor.text
    visitor.click("Preset", "tab")
    visitor.click("Use these 28")
    assert b"Escherichia coli" in visitor.download("Table")
    visitor.click("Select my 4")
    own = dataset_file.from_bytes(visitor.download(re.compile("^Save$")), "")
    sizes = dict(zip(own.ids, own.count(own.catalogue.reactions), strict=True))
    assert sizes.keys() == {"eco", "mybsu", "myeco", "mymja"}
    assert sizes["mybsu"] == len(genomes["mysau"].read_text().split())


def test_a_share_holds_nothing_of_unselected_organisms(visit, genomes_zip, tmp_path):
    sender = visit()
    sender.bring(genomes_zip)
    add_tree_and_metadata(sender, tmp_path)
    sender.go("Compare")
    sender.click("Two organisms", "tab")
    sender.pick("First organism", "mymja")
    sender.click("Trees", "tab")
    sender.pick("Colour by", "habitat")
    sender.go("Data")
    sender.click("Paste a list", "tab")
    sender.page.get_by_label("Codes or names").fill("myeco, mystm, mybsu, mysau")
    sender.click("Use these")
    sender.go("Compare")
    link = sender.share(store=True)
    assert "mymja" not in link and dict(parse_qsl(urlsplit(link).query))["seed"] == "0"
    analysis = analysis_file.from_bytes(sender.download("Analysis file"), "", 1 << 30)
    (data,) = analysis.attachments.values()
    members = zipfile.ZipFile(BytesIO(data))
    held = b"".join(map(members.read, members.namelist()))
    assert b"soil" in held and b"secret vent" not in held and b"mymja" not in held

    recipient = visit(link)
    assert "soil" in recipient.page.locator(".view").text_content()
    assert "reference clades found" in recipient.text
    recipient.click("Two organisms", "tab")
    assert not recipient.errors


def test_an_analysis_file_of_atlas_organisms_keeps_the_atlas_at_hand(visit, tmp_path):
    sender = visit("data?organisms=eco,stm,bsu,mja")
    sender.click("Share")
    (path := tmp_path / "a.metaphylo-analysis").write_bytes(sender.download("Analysis file"))
    reader = visit("data?way=upload")
    reader.drop(path, until="4 selected")
    reader.click("Use these 28")
    assert "28 selected" in reader.text


def test_protein_networks_and_their_homologs_reach_conserved_regions(visit, shared_data):
    folder = shared_data / "interactions" / "yeast-fly"
    visitor = visit()
    visitor.bring(*(folder / f"{name}.tsv.gz" for name in ("bakers.s", "fly.s", "fly-bakers")))
    assert "2 selected" in visitor.text
    visitor.go("Conserved regions")
    assert not visitor.errors
    visitor.page.locator(".js-plotly-plot").first.wait_for()
