"""Choosing organisms on Data, and reading what the page says about them."""

import pytest

from metaphylo.sources import atlas

CONTRASTS = """() => {
    const pen = new OffscreenCanvas(1, 1).getContext('2d', {willReadFrequently: true});
    const luminance = (...layers) => {
        for (const [colour, opacity] of layers) {
            Object.assign(pen, {fillStyle: colour, globalAlpha: opacity}).fillRect(0, 0, 1, 1);
        }
        const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map(v => v / 255)
            .map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const texts = document.querySelectorAll(
        ':is([data-testid=stCaptionContainer], summary) :is(p,a)');
    return [...texts].map(text => {
        const behind = [];
        let opacity = 1;
        for (let each = text; each; each = each.parentElement) {
            behind.unshift([getComputedStyle(each).backgroundColor, 1]);
            opacity *= getComputedStyle(each).opacity;
        }
        const paper = luminance(...behind);
        const ink = luminance(...behind, [getComputedStyle(text).color, opacity]);
        return Math.max(paper / ink, ink / paper);
    });
}"""


def cells(visitor):
    table = visitor.page.get_by_test_id("stDataFrame").first
    table.locator("td").first.wait_for(state="attached")
    return table.locator("td").all_text_contents()


def test_a_pasted_list_is_a_table_whose_strains_can_be_changed(visit):
    visitor = visit("data?way=paste&organisms=mja")
    names = "Bos taurus\nBacillus thuringiensis\nM. bovis\nrat"
    visitor.page.get_by_label("Codes or names").fill(names)
    visitor.click("Use these")
    assert "2 selected" in visitor.text and "'rat' is Riemerella" in visitor.text
    assert {"Bos taurus", "The typical one of 16 strains"} <= set(cells(visitor))
    visitor.pick("It means", "Moraxella bovis")
    visitor.pick("Change what this name means", "Bacillus thuringiensis")
    visitor.pick("It means", "Al Hakam")
    assert visitor.settings["organisms"] == "btl,mboi,rat"


@pytest.mark.parametrize(("button", "count"), [("Add to the selection", 21), ("Use these", 20)])
def test_a_number_counts_without_enter(visit, button, count):
    visitor = visit("data?way=taxon&organisms=eco")
    visitor.pick("Taxon", "Archaea (")
    visitor.page.get_by_label("How many").first.wait_for()
    visitor.page.locator('input[aria-label^="How many"]').fill("20")
    visitor.click(button)
    visitor.page.get_by_role("heading", name="1 selected", exact=True).wait_for(state="detached")
    assert f"{count} selected" in visitor.text


def test_the_number_of_neighbours_counts_without_enter(visit, genomes):
    visitor = visit()
    visitor.bring(genomes["mymja"])
    visitor.page.locator('input[aria-label^="Relatives per genome"]').fill("7")
    visitor.click("Add nearest atlas organisms")
    visitor.page.get_by_role("heading", name="1 selected", exact=True).wait_for(state="detached")
    assert "8 selected" in visitor.text


def test_a_long_list_can_be_opened(visit):
    codes = [id_.title() for id_ in atlas.load().ids[:30]]
    visitor = visit("data?way=paste&organisms=eco")
    visitor.page.get_by_label("Codes or names").fill(",".join(codes))
    visitor.click("Use these")
    assert "and 5 more" in visitor.text
    visitor.page.get_by_text("Show all 30").click()
    listed = visitor.page.locator("details[open] code").text_content().splitlines()
    assert [line.split("'")[1] for line in listed] == codes


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_captions_and_their_links_have_enough_contrast(visit, theme):
    page = visit("data?way=kegg&organisms=eco,bsu,mja", theme=theme).page
    assert page.locator("[data-testid=stCaptionContainer] a").count()
    assert min(page.evaluate(CONTRASTS)) >= 4.5
