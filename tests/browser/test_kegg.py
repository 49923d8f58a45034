from metaphylo.sources import kegg
from tests.browser import driver
from tests.kegg_stand_in import Recordings, StandIn


def test_download_compare_go_offline_and_complete_a_preset(visit, shared_data, tmp_path):
    with StandIn(Recordings(shared_data)) as stand_in:
        settings = {"METAPHYLO_KEGG_URL": stand_in.url, "METAPHYLO_CACHE": tmp_path}
        with driver.server(**settings) as server:
            visitor = visit("data?way=kegg&organisms=eco", server)
            assert "academic use" in visitor.text
            assert not stand_in.requests
            visitor.click("Get KEGG's list")
            for name in ("Homo sapiens", "Cupriavidus necator H16", "(syn)"):
                visitor.pick("KEGG organisms", name)
                visitor.page.keyboard.press("Escape")
            assert "requests, about" in visitor.text
            assert len(stand_in.requests) == 2
            visitor.click("Download and use these 3")
            assert "3 selected" in visitor.text
            visitor.go("Compare")
            labels = visitor.tree_labels()
            assert len(labels) == 3
            assert any("Homo sapiens" in label for label in labels)

            other = visit("data?preset=alberich-8&organisms=eco", server)
            assert "academic use" in other.text
            other.click("Get all 8 from KEGG")
            assert "8 selected" in other.text
            assert "lacks" not in other.text

            stand_in.shutdown()
            stand_in.server_close()
            offline = visit("data?way=kegg&kegg=hsa,mmu,rno,dre&organisms=eco", server)
            offline.click("Download and use these 4")
            assert "KEGG cannot be reached" in offline.text
            offline.click("Use the 3 already downloaded")
            assert "3 selected" in offline.text

            adding = visit("data?way=kegg&kegg=hsa,mmu,rno,dre&organisms=eco", server)
            adding.click("Download and add")
            adding.click("Add the 3 already downloaded")
            assert "4 selected" in adding.text


def test_a_hosted_server_downloads_only_what_its_operator_allows(
    visit, shared_data, tmp_path, monkeypatch
):
    with StandIn(Recordings(shared_data)) as stand_in:
        monkeypatch.setenv("METAPHYLO_KEGG_URL", stand_in.url)
        monkeypatch.setenv("METAPHYLO_CACHE", str(tmp_path))
        kegg.fetch(["syn"])
        stand_in.take_requests()
        with driver.server("--hosted") as server:
            for address in ("way=kegg", "preset=alberich-8"):
                assert "off on this server" in visit(f"data?{address}&organisms=eco", server).text
        with driver.server("--hosted", METAPHYLO_KEGG_DOWNLOADS=1) as server:
            visitor = visit(
                "data?way=kegg&kegg_way=taxon&kegg_taxon=Bacteria&kegg_count=51&organisms=eco",
                server,
            )
            visitor.click("Download and use these 51")
            assert "50 KEGG organisms at a time" in visitor.text
            visitor.click("Downloaded", "radio")
            assert "1 organism" in visitor.text
            assert "Refresh from KEGG" not in visitor.text
        assert not stand_in.requests


def test_a_failure_names_the_organism_and_a_withdrawn_one_is_left_out(visit, shared_data, tmp_path):
    with StandIn(Recordings(shared_data)) as stand_in:
        settings = {"METAPHYLO_KEGG_URL": stand_in.url, "METAPHYLO_CACHE": tmp_path}
        with driver.server(**settings) as server:
            visitor = visit("data", server)
            visitor.click("Search", "tab")
            visitor.type("Name or code", "Mus musculus")
            visitor.click("Get KEGG's list")
            assert "KEGG has Mus musculus" in visitor.text
            assert "About 176 requests" in visitor.text
            stand_in.fail("link/ko/mmu", 302)
            visitor.click("Download and add")
            assert "the genes of Mus musculus" in visitor.errors[0]
            assert "2 requests, about 2 s" in visitor.text

            stand_in.fail("link/ko/mmu", 400)
            visitor.follow("data?way=kegg&kegg=hsa,mmu,syn")
            visitor.click("Download and use these 3")
            visitor.page.get_by_role("dialog").get_by_text("but sends no data").wait_for()
            visitor.click("Go on")
            visitor.reload()
            assert "2 selected" in visitor.text and not visitor.errors
