import os
import sys

import numpy as np

from metaphylo.model import dataset_file
from metaphylo.sources import atlas
from tests.browser import driver
from tests.builders import dataset_of, random_dataset


def scores(visitor):
    return visitor.page.get_by_test_id("stMetricValue").all_inner_texts()


def test_a_new_selection_changes_trees_and_scores_on_every_page(visit):
    visitor = visit()
    assert any("Escherichia coli" in label for label in visitor.tree_labels())
    assert 20 <= len(visitor.tree_labels(1)) <= 30
    before = scores(visitor)

    visitor.go("Data")
    visitor.pick("Preset", "green-14")
    visitor.click("Use these 14")
    for page in ("Compare", "metaphylo"):
        visitor.go(page)
        assert len(visitor.tree_labels()) == 14
        assert any("Chloroflexus" in label for label in visitor.tree_labels(1))
        assert len(scores(visitor)) == len(before) >= 3
        assert scores(visitor) != before


def test_search_taxon_and_paste(visit):
    visitor = visit("data?organisms=eco")
    assert "at least three" in visitor.text
    visitor.click("Search", "tab")
    visitor.type("Name or code", "Thermotoga neapolitana")
    visitor.click("Add to the selection")
    assert "2 selected" in visitor.text

    visitor.click("Taxon", "tab")
    visitor.pick("Taxon", "Archaea (")
    visitor.click("Use these 30")
    assert "30 selected" in visitor.text

    visitor.click("Paste a list", "tab")
    visitor.page.get_by_label("Codes or names").fill("eco, bsu, qqqqq, zzzzz")
    visitor.click("Use these")
    assert "2 of 4 names match" in visitor.text
    assert "2 selected" in visitor.text


def test_sparse_organisms_can_be_dropped(visit):
    whole = atlas.load()
    sparse = np.array(whole.ids)[whole.count(whole.catalogue.compounds) < 100]
    visitor = visit(f"data?organisms=eco,bsu,mja,{','.join(sparse)}")
    visitor.click(f"Remove the {len(sparse)} too sparse")
    assert "3 selected" in visitor.text


def test_no_common_pathway_has_a_way_out_and_an_empty_network_is_named(visit, tmp_path):
    steps = random_dataset(0).catalogue.steps
    pathways = {"a": "00001", "b": "00001", "c": "00001", "odd": "00002", "hollow": ""}
    own = {id_: [s for s in steps if s.pathway == pathway] for id_, pathway in pathways.items()}
    dataset_file.save(dataset_of(own), tmp_path / "data")
    with driver.server("--data", tmp_path / "data") as server:
        assert "hollow is empty" in visit("", server).text
        visitor = visit("?organisms=a,b,c,odd&mmal.share=1", server)
        assert "No pathway is common" in visitor.text
        visitor.click("Let MMAL use rarer pathways")
        assert "MMAL used 1 of" in visitor.text


def test_too_few_organisms_get_a_message(visit):
    assert "at least three organisms" in visit("compare?organisms=eco,bsu").text


def test_the_ordination_has_a_dot_for_each_organism_in_the_colours_of_the_tree(visit):
    visitor = visit("compare?organisms=eco,stm,bsu,sau,mja,afu&colour=domain")
    visitor.click("Distances", "tab")
    dots = visitor.page.locator(".st-key-ordination [data-tip] circle")
    dots.first.wait_for()
    colours = dots.evaluate_all("dots => dots.map(dot => dot.getAttribute('fill'))")
    assert sorted(map(colours.count, set(colours))) == [2, 4]
    assert len(visitor.download("Coordinates (TSV)").splitlines()) == 1 + 6


def test_strains_of_one_species_are_told_why_they_have_no_scores(visit):
    visitor = visit("compare?organisms=eco,ecj,ece,ecc")
    visitor.click("Scores", "tab")
    assert "nothing to score these trees against" in visitor.text


def test_on_a_phone_the_menu_can_be_tapped_and_no_toolbar_covers_a_legend(visit):
    visitor = visit("compare?tab=scores&organisms=eco,stm,bsu,sau,mja,afu", width=390, height=844)
    hidden = visitor.page.locator(
        ".st-key-navigation a, .st-key-navigation button:visible"
    ).evaluate_all(
        """all => all.filter(each => {
            const box = each.getBoundingClientRect();
            return !each.contains(document.elementFromPoint(box.x + box.width / 2, box.y + 2));
        }).map(each => each.textContent)"""
    )
    assert hidden == []
    chart = visitor.page.locator(".js-plotly-plot").first
    chart.hover()
    toolbar, legend = (chart.locator(part).bounding_box() for part in (".modebar", ".legend"))
    assert toolbar["y"] + toolbar["height"] <= legend["y"]


def test_a_fault_shows_no_traceback_even_if_the_host_asks_for_one(visit, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import metaphylo as jobs\njobs.named_taxa = lambda *given: 1 / 0\n"
    )
    path = os.pathsep.join([str(tmp_path), *sys.path])
    with driver.server("--client.showErrorDetails=full", PYTHONPATH=path) as server:
        visitor = visit("compare?organisms=eco,stm,bsu,sau", server)
        visitor.page.get_by_role("tab", name="Scores").click()
        visitor.page.get_by_text("a fault of its own").wait_for()
        assert "ZeroDivision" not in visitor.text and ".py" not in visitor.text
