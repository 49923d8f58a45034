import io
import os
import time
import zipfile
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import metaphylo
from metaphylo.analyses.selection.choosing import of_taxon
from metaphylo.model import analysis_file, dataset_file
from metaphylo.sources import atlas
from tests.browser import driver


def test_links_outlive_the_server_and_hold_uploads_only_when_shared(visit, tmp_path):
    cache, port = tmp_path / "cache", driver.free_port()
    with driver.server("--hosted", port=port, METAPHYLO_CACHE=cache) as server:
        sender = visit("compare?organisms=eco,stm,bsu,sau,mja,afu&seed=3", server)
        sender.pick("Tree", "Jaccard")
        plain, plain_labels = sender.share(), sender.tree_labels()
        settings = dict(parse_qsl(urlsplit(plain).query))
        assert {"left": "jaccard", "seed": "3", "rdl.stage3": "on"}.items() <= settings.items()

        sender = visit("data?way=taxon", server)
        sender.pick("Taxon", "Bacteria (")
        sender.type("How many of the", "400")
        sender.click("Use these 400")
        sender.go("Compare")
        sender.page.get_by_role("button", name="Your tree and metadata").click()
        ids = of_taxon(atlas.load(), "Bacteria", 400)
        (tmp_path / "own.nwk").write_text(f"(({ids[0]},{ids[1]}),({ids[2]},{ids[3]}),{ids[4]});")
        sender.upload("Newick tree", tmp_path / "own.nwk")
        sender.page.keyboard.press("Escape")
        labels = sender.tree_labels(0), sender.tree_labels(1)
        stranger = visit(sender.page.url, server)
        assert "ask for a link from their Share button" in stranger.text
        assert not stranger.page.locator(".view svg").count()
        assert not (cache / "shared").exists()
        stored = sender.share(store=True)
        assert len(stored) < 1000

    with driver.server("--hosted", port=port, METAPHYLO_CACHE=cache) as server:
        colleague = visit(stored, server)
        assert (colleague.tree_labels(0), colleague.tree_labels(1)) == labels
        assert visit(plain, server).tree_labels() == plain_labels
        assert "expired or is damaged" in visit(stored.replace("shared=", "shared=x"), server).text
        (entry,) = (cache / "shared").iterdir()
        os.utime(entry, (0, time.time() - 31 * 86400))
        late = visit(stored, server)
        assert "expired or is damaged" in late.text
        assert not late.page.locator(".view svg").count()

        too_many = visit("data?way=taxon", server)
        too_many.pick("Taxon", "Bacteria (")
        too_many.type("How many of the", "1001")
        too_many.click("Use these 1,001")
        too_many.go("Compare")
        assert "compares at most 1,000 organisms" in too_many.text


def test_an_analysis_file_opens_in_another_installation(visit, kegg2018_file, tmp_path):
    with driver.server("--data", kegg2018_file) as server:
        sender = visit("compare?organisms=hsa,mmu,sce,eco,mja&left=rdl&right=none&root=eco", server)
        labels, address = sender.tree_labels(), urlsplit(sender.page.url)
        sender.click("Share")
        (tmp_path / "a.metaphylo-analysis").write_bytes(sender.download("Analysis file"))
    assert "made with other data" in visit(f"compare?{address.query}").text
    reader = visit("data?way=upload")
    with reader.answered():
        reader.page.locator("input[type=file]").first.set_input_files(
            tmp_path / "a.metaphylo-analysis"
        )
    assert reader.tree_labels() == labels


def test_a_link_passes_on_only_the_selected_uploads(visit, tmp_path):
    own = atlas.load().select(["eco", "stm", "bsu", "sau"])
    renamed = tuple(replace(o, id=f"my-{o.id}", name=f"Private {o.id}") for o in own.organisms)
    dataset_file.save(replace(own, organisms=renamed), tmp_path / "own.metaphylo")
    sender = visit("data?way=upload")
    sender.upload("Files or zip", tmp_path / "own.metaphylo")
    sender.follow(sender.page.url.rpartition("/")[2].replace("my-eco%2C", ""))
    assert "3 selected" in sender.text
    link = sender.share(store=True)
    colleague = visit(link)
    assert f"Choose from the {len(atlas.load()) + 3:,} organisms" in colleague.text
    assert "3 selected" in colleague.text
    assert "Unknown organism 'my-eco'" in visit(link.replace("my-bsu", "my-eco")).text


def test_an_analysis_file_holds_nothing_of_an_unselected_network(visit, tmp_path):
    for name in ("one", "two", "three", "private"):
        (tmp_path / f"{name}.edges").write_text(f"p1 p2\np2 p3\np3 only-in-{name}\n")
    dataset_file.save(metaphylo.import_files(tmp_path), tmp_path / "own.metaphylo")
    sender = visit("data?way=upload")
    sender.upload("Files or zip", tmp_path / "own.metaphylo")
    sender.follow(sender.page.url.rpartition("/")[2].replace("private%2C", ""))
    sender.click("Share")
    analysis = analysis_file.from_bytes(sender.download("Analysis file"), "", 1 << 20)
    (data,) = analysis.attachments.values()
    contents = zipfile.ZipFile(io.BytesIO(data)).read("contents.json")
    assert b"only-in-two" in contents and b"private" not in contents


def test_settings_that_a_new_selection_outdates_give_way(visit):
    visitor = visit("compare?organisms=eco,stm,bsu,sau,mja&clade=eco,stm&root=eco")
    visitor.go("Data")
    visitor.pick("Preset", "green-14")
    visitor.click("Use these 14")
    for page in ("Compare", "metaphylo", "Compare"):
        visitor.go(page)
    assert len(visitor.tree_labels()) == 14


def test_back_returns_to_the_last_view(visit):
    visitor = visit("compare")
    before = visitor.tree_labels()
    visitor.pick("Tree", "Jaccard")
    with visitor.answered():
        visitor.page.go_back()
    assert visitor.tree_labels() == before


def test_nonsense_gets_a_message_and_a_way_on(visit):
    visitor = visit("compare?seed=-1")
    assert "The link sets seed to '-1'" in visitor.text
    visitor.click("Go on without it")
    assert visitor.tree_labels()
