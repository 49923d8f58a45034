import re

from playwright.sync_api import expect

from metaphylo.analyses.selection.presets import PRESETS
from tests.browser.driver import PATIENCE_MS

ADDRESS = f"robustness?organisms={','.join(PRESETS['heymans-16'].ids)}&tries=2"


def marked_rate(visitor):
    """Where the chart puts the tree on screen, from its square-root axis."""
    place = visitor.page.locator(".js-plotly-plot").first.evaluate(
        "chart => chart.data.find(trace => trace.name === 'The tree shown').x[0]"
    )
    return round(place**2, 6)


def test_dragging_and_playing_change_the_tree_and_the_figure(visit):
    visitor = visit(f"{ADDRESS}&rate=0")
    page = visitor.page
    trees = page.locator(".st-key-perturbed .view")
    original, unperturbed = (
        trees.locator(f'.label[data-panel="{side}"] text').all_text_contents for side in (0, 1)
    )
    expect(trees).to_contain_text("With 0% errors: 13 of 13 splits kept")
    order = original()
    assert unperturbed() == order
    assert marked_rate(visitor) == 0
    assert "With wrong reactions, the RDL tree keeps" in visitor.text

    box = page.get_by_role("slider", name="Error rate").bounding_box()
    page.mouse.move(box["x"] + 8, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2, steps=6)
    # The button is still down: the tree follows the drag, not only its end.
    expect(trees).to_contain_text("With 50% errors", timeout=PATIENCE_MS)
    page.mouse.up()
    page.wait_for_url(lambda url: "rate=0.5" in url)
    visitor.settle()
    expect(trees).to_contain_text("Split broken by the errors")
    assert original() == order
    assert marked_rate(visitor) == 0.5
    assert "Branches crossed" in page.get_by_test_id("stDataFrame").text_content()
    rows = visitor.download("Replicates (TSV)").decode().splitlines()
    assert sum(row.startswith("rdl\treactions") for row in rows) == 8 * 2

    page.get_by_role("button", name="Play").click()
    expect(trees).to_contain_text(re.compile("With (?!0%|50%).*errors:"), timeout=PATIENCE_MS)
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_messages_and_the_two_checks(visit):
    visitor = visit(f"{ADDRESS}&rate=2")
    assert "An error rate lies between 0 and 1" in visitor.text
    visitor.open(f"{ADDRESS}&tested=jaccard&errors=links")
    assert "Jaccard reads no links" in visitor.text
    assert not visitor.page.locator(".js-plotly-plot").count()

    visitor.click("Triangle inequality", "tab")
    assert "0 of 560" in visitor.text
    visitor.click("Simulated evolution", "tab")
    assert "R² of a straight line: MMAL" in visitor.text
    assert visitor.download("Recovery (TSV)").startswith(b"method\tmodel\tdepth")
