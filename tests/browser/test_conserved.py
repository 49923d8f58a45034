import re
from urllib.parse import parse_qs, urlsplit

import networkx as nx

from tests.browser.test_compare import TEXT_FAULTS


def conserved_count(visitor):
    return int(re.search(r"(\d+) of the [\d,]+ nodes", visitor.text)[1])


def test_exploring_the_regions_of_the_first_selection(visit):
    visitor = visit("conserved")
    page, at_first = visitor.page, conserved_count(visitor)
    with visitor.answered():
        page.get_by_role("slider", name="Conserved up to this score").press("PageDown")
    assert 0 < conserved_count(visitor) < at_first

    visitor.click("A pair", "radio")
    assert "nodes in both networks" in visitor.text
    visitor.pick("Search for a compound", "dTDP (C00363)")
    assert "Around dTDP" in visitor.text
    region = page.locator(".st-key-region")
    edge = region.locator('.edge[data-tip^="dTDP"], .edge[data-tip^="dTMP"]').first
    assert re.search(r"R\d{5}.*EC \d.*E\. coli", edge.get_attribute("data-tip"), re.DOTALL)
    address = page.get_by_role("link", name="Pyrimidine metabolism").get_attribute("href")
    assert "C00363 #" in parse_qs(urlsplit(address).query)["multi_query"][0]
    with visitor.answered():
        region.locator('.label[data-tip^="dTMP ("] circle').click()
    assert "Around dTMP" in visitor.text
    assert b"dTMP" in visitor.download("Part shown (SVG)")
    visitor.pick("Region", "2. ")
    region.get_by_text("Region 2:").wait_for()

    visitor.click("Pathways", "tab")
    assert re.search(r"\d+ of \d+ pathways are more conserved", visitor.text)
    visitor.click("Score and degree", "tab")
    assert "Spearman" in visitor.text
    visitor.click("MMAL modules", "tab")
    assert visitor.download("Alignment as TSV").startswith(b"module\tnode\tbsu\teco\n")
    visitor.click("Tables and downloads", "tab")
    graph = nx.parse_graphml(visitor.download("GraphML for Cytoscape"))
    assert len(graph) == conserved_count(visitor)

    visitor.click("All 28", "radio")
    with visitor.answered():
        page.get_by_text("Keep a fixed share").click()
    assert 0 < conserved_count(visitor) < at_first


def test_the_page_opens_on_a_pathway_that_can_be_read_and_downloaded(visit):
    visitor = visit()
    visitor.go("Conserved regions")
    assert "protein networks" in visitor.text
    region = visitor.page.locator(".st-key-region")
    assert region.locator("svg").evaluate(TEXT_FAULTS) == []
    assert 10 < region.locator(".label text").count() == region.locator(".label").count() <= 40
    visitor.pick("Pathway within the region", "Pyrimidine metabolism")
    region.get_by_text("in Pyrimidine metabolism").wait_for()
    graph = nx.parse_graphml(visitor.download("Pathway in it (GraphML)"))
    assert {name for _, name in graph.nodes(data="name")} >= set(
        region.locator(".label text").all_text_contents()
    )
    assert visitor.download("Part shown (PDF)").startswith(b"%PDF")

    own = re.search(r"In these two organisms it scores ([\d.]+):", visitor.text)[1]
    assert f"Score over all organisms {own}" not in visitor.text
    visitor.click("A pair", "radio")
    assert f"Score {own}," in visitor.text


def test_protein_networks_with_uploaded_homologs(visit, tmp_path):
    for name, letter in ("fly", "f"), ("yeast", "y"):
        graph = nx.complete_graph(5)
        graph.add_edges_from((n, n + 1 + (name == "fly")) for n in range(5, 60))
        nx.write_edgelist(
            nx.relabel_nodes(graph, f"{letter}{{}}".format), tmp_path / f"{name}.edges", data=False
        )
    (tmp_path / "wrong.tsv").write_text("p\tq\t1\n")
    others = "".join(f"y{number:0>130}\tf{number:0>130}\t1\n" for number in range(100_000))
    hits = "".join(f"y{number}\tf{number}\t1\n" for number in range(60))
    (tmp_path / "right.tsv").write_text(hits + others)  # 26 MB
    visitor = visit()
    visitor.bring(tmp_path / "fly.edges", tmp_path / "yeast.edges")
    visitor.go("Conserved regions")
    assert "no label in common: fly has f0, f1, f10" in visitor.text
    with visitor.menu("Your homologs") as menu:
        visitor.upload("table of homologs", tmp_path / "wrong.tsv")
        menu.get_by_test_id("stAlert").filter(has_text="wrong.tsv").wait_for()
        visitor.upload("table of homologs", tmp_path / "right.tsv")
        menu.get_by_text("pair fly with yeast").wait_for()
    assert "5 of the 60 pairs of homologs share more" in visitor.text
    assert set(visitor.tree_labels()) >= {"f1 / y1", "f2 / y2"}
    assert len(nx.parse_graphml(visitor.download("Region (GraphML)")).edges) == 10
    visitor.click("The paper's score", "radio")
    assert conserved_count(visitor) == 5
