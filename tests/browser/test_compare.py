import io
import re
import zipfile

import pytest
from Bio import Phylo

from metaphylo.analyses.selection.presets import PRESETS
from metaphylo.sources import atlas

TEXT_FAULTS = """svg => {
    const frame = svg.getBoundingClientRect();
    const boxes = [...svg.querySelectorAll('text')]
        .map(t => [t.textContent, t.getBoundingClientRect()]);
    const cut = boxes.filter(([, b]) => b.left < frame.left - 1 || b.right > frame.right + 1
        || b.top < frame.top - 1 || b.bottom > frame.bottom + 1);
    const crossed = svg.querySelector('.label[transform]') ? [] : boxes.filter(([, a], i) =>
        boxes.slice(i + 1).some(([, b]) => a.left < b.right - 1 && b.left < a.right - 1
            && a.top < b.bottom - 2 && b.top < a.bottom - 2));
    return [...cut, ...crossed].map(([text]) => text);
}"""


def click_clade(visitor, name):
    with visitor.answered():
        visitor.page.locator(f'.clade[data-panel="0"][data-tip^="{name}"]').first.click()


def test_select_a_clade_reroot_and_download(visit):
    ids = ",".join(sorted(set(PRESETS["heymans-16"].ids) - {"sce"}))
    visitor = visit(f"compare?left=rdl&support=20&names=on&organisms={ids}")
    click_clade(visitor, "Euryarchaeota: 2")
    assert "Wood-Ljungdahl" in visitor.page.locator(".st-key-signature").inner_text()
    click_clade(visitor, "Mycoplasmoides: 2")
    assert "held together mainly by what they lack" in visitor.text
    visitor.click("Root here")
    visitor.page.get_by_role("button", name="Download").first.click()
    files = {name: visitor.download(name).decode() for name in ("Newick", "PhyloXML", "(SVG)")}

    for format_ in ("Newick", "PhyloXML"):
        tree = Phylo.read(io.StringIO(files[format_]), format_.lower())
        outgroup = min(tree.root, key=lambda clade: clade.count_terminals())
        assert [tip.name[:14] for tip in outgroup.get_terminals()] == ["Mycoplasmoides"] * 2
        assert float(outgroup.confidence) == 1
    assert "Split in both trees" in files["(SVG)"]


def test_own_tree_and_metadata_search_and_hover(visit, tmp_path):
    (tmp_path / "own.nwk").write_text("((eco,stm),(bsu,(sau,not_here)),mja);")
    (tmp_path / "facts.csv").write_text("organism;Habitat\neco;gut\nbsu;soil\n")
    visitor = visit("compare")
    visitor.page.get_by_role("button", name="Your tree and metadata").click()
    visitor.upload("Newick tree", tmp_path / "own.nwk")
    visitor.upload("Table of metadata", tmp_path / "facts.csv")
    visitor.page.keyboard.press("Escape")
    assert len(visitor.tree_labels(1)) == 5  # both uploads come into view by themselves
    visitor.type("Find", "Enterobacteriaceae")
    assert "2 found" in visitor.text
    visitor.page.locator(".label", has_text="Escherichia").first.hover()
    tip = visitor.page.locator(".tip").inner_text()
    assert "K-12" in tip and "Gammaproteobacteria" in tip and "Habitat: gut" in tip

    figure = visitor.page.locator(".view svg")
    width = figure.bounding_box()["width"]
    visitor.page.get_by_role("button", name="Zoom in").click()
    assert figure.bounding_box()["width"] > 1.3 * width


def test_a_point_of_the_pathway_curve_opens_its_tree(visit):
    visitor = visit(f"compare?tab=pathways&organisms={','.join(PRESETS['green-14'].ids)}")
    with visitor.answered():
        visitor.page.locator(".scatterlayer .point").nth(2).click(force=True)
    assert len(visitor.tree_labels()) == 14
    assert "Its pathways:" in visitor.text
    visitor.click("Scores", "tab")
    assert "Named taxa" in visitor.text
    visitor.go("Methods")
    assert "cch cte cts paa plt" in visitor.text


@pytest.mark.parametrize("width", [1440, 800])
def test_no_label_overlaps_or_is_cut_off(visit, width):
    visitor = visit("compare?left=rdl&right=reference&support=20", width=width)
    many = ",".join(atlas.load().ids[5::31][:200])
    for address in (
        None,
        f"compare?left=rdl&organisms={many}",
        "compare?right=none&shape=circular",
        "compare?right=none&heatmap=modules&columns=12&tracks=reactions&support=20",
    ):
        if address:
            visitor.open(address)
        drawn = visitor.page.locator(f'.view svg[width="{1250 if width > 1000 else 730}"]')
        assert drawn.evaluate(TEXT_FAULTS) == []


def test_a_figure_of_own_genomes_with_tracks(visit, genomes, tmp_path):
    (tmp_path / "facts.csv").write_text('genome,"Host, main"\nmyeco,gut\nmybsu,soil\n')
    visitor = visit()
    visitor.bring(*genomes.values())
    visitor.go("Compare")
    page = visitor.page
    page.get_by_role("button", name="Your tree and metadata").click()
    visitor.upload("Table of metadata", tmp_path / "facts.csv")
    page.keyboard.press("Escape")
    visitor.click("Add a heatmap")
    page.locator(".view .heading").nth(29).wait_for()
    page.get_by_role("button", name="Tracks").click()
    visitor.type("Or these ids", "M00567, R00299")
    visitor.pick("Strips and bars", "Host, main")
    page.keyboard.press("Escape")
    page.get_by_role("heading", name="Compare").click()
    page.locator('.view .track [data-tip^="mymja"][data-tip*="Methanogenesis"]').hover()
    assert re.search(r"(100|[89]\d)% complete", page.locator(".tip").inner_text())
    assert page.locator(".view .heading").count() == 3
    assert page.locator('.track[data-tip="Host, main"] .unknown').count() == 3
    page.get_by_role("button", name="Download").first.click()
    assert visitor.download("Figure (PDF)").startswith(b"%PDF")
    assert visitor.download("Figure (PNG)").startswith(b"\x89PNG")
    archive = zipfile.ZipFile(io.BytesIO(visitor.download("for iTOL")))
    assert archive.namelist() == ["tree.nwk", "1-host-main.txt", "2-modules.txt", "3-reactions.txt"]


def test_the_root_and_the_clades_by_keyboard(visit):
    visitor = visit()
    visitor.go("Compare")
    page = visitor.page
    page.get_by_role("button", name="Fit").focus()
    page.keyboard.press("Tab")
    with visitor.answered():
        page.keyboard.press("Enter")
    page.get_by_text("This is the whole selection").wait_for()
    assert not visitor.errors
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    count = re.search(r": (\d+) organisms", page.locator(".tip").inner_text())[1]
    with visitor.answered():
        page.keyboard.press("Enter")
    assert f"{count} organisms" in page.locator(".st-key-signature").inner_text()


def test_a_clade_shown_alone_stays_contradicted(visit):
    visitor = visit()
    visitor.go("Compare")
    contradicted = '.clade[data-panel="0"][data-tip*="Contradicted"]'
    tips = visitor.page.locator(contradicted).evaluate_all("all => all.map(c => c.dataset.tip)")
    with visitor.answered():
        visitor.page.locator(contradicted).first.click()
    visitor.click("Show only this clade")
    visitor.page.get_by_text("splits shown on the left").wait_for()
    assert "% of their splits" not in visitor.text
    assert len(visitor.tree_labels()) < 28
    alone = visitor.page.locator(contradicted).evaluate_all("all => all.map(c => c.dataset.tip)")
    assert len(alone) > 1 and set(alone) <= set(tips)


def test_names_can_be_read_on_a_phone(visit):
    visitor = visit(width=390, height=800)
    for address in "compare", "compare?right=none&heatmap=modules":
        visitor.open(address).tree_labels()
        # Through its frame, because a redraw can replace the figure between finding and measuring.
        scale = """({ firstElementChild: svg }) =>
            svg.getBoundingClientRect().width / svg.getAttribute('width')"""
        assert 12.5 * visitor.page.locator(".view:visible").evaluate(scale) >= 10.9


def test_a_shortened_list_opens_when_the_pointer_rests(visit):
    page = visit("compare?left=reference&right=none&colour=order&collapse=phylum").page
    page.locator('.view .label[data-tip^="Pseudomonadota"][data-tip*=" more"]').hover()
    whole = page.locator(".tip").filter(has_text="Order:").filter(has_not_text=" more")
    assert whole.inner_text().count("ales (") == 4


def test_menus_stay_as_they_are_while_the_first_change_is_worked_out(visit):
    visitor = visit("compare?organisms=afu,bsu,eco,mja,sau,syn&right=none")
    buttons = visitor.page.get_by_test_id("stPopoverButton").element_handles()
    with visitor.menu("Support") as menu:
        with visitor.answered():
            menu.get_by_text("100", exact=True).click()
        assert menu.is_visible()
    assert all(button.evaluate("button => button.isConnected") for button in buttons)
