import re
from pathlib import Path

import networkx as nx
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

    assert re.search("With wrong reactions, .* best. Splits kept", visitor.text)

    history = page.evaluate("history.length")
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
    assert page.evaluate("history.length") == history
    expect(page.get_by_test_id("stDataFrame")).to_contain_text("Branches crossed")
    rows = visitor.download("Replicates (TSV)").decode().splitlines()
    assert sum(row.startswith("rdl\treactions") for row in rows) == 8 * 2
    assert "<h1>Robustness of MMAL, RDL, Jaccard, Weighted: Wrong" in saved(visitor, "Curves")[1]

    page.get_by_role("button", name="Play").click()
    expect(trees).to_contain_text(re.compile("With (?!0%|50%).*errors:"), timeout=PATIENCE_MS)
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_messages_and_the_two_checks(visit):
    visitor = visit(f"{ADDRESS}&rate=2")
    assert "An error rate lies between 0 and 1" in visitor.text
    visitor.open(f"{ADDRESS}&errors=links")
    visitor.click("Jaccard", "radio")
    assert "With wrong reactions, the Jaccard tree" in visitor.text

    visitor.click("Triangle inequality", "tab")
    assert "0 of 560" in visitor.text
    visitor.click("Simulated evolution", "tab")
    assert "At growing in step with time" in visitor.text
    assert re.search(r"MMAL starts at 0\.\d\d, not 0, because", visitor.text)
    assert visitor.download("Recovery (TSV)").startswith(b"method\tmodel\tdepth")


def saved(visitor, label):
    with visitor.page.expect_download() as started:
        visitor.page.get_by_role("button", name=label).click()
    return started.value.suggested_filename, Path(started.value.path()).read_text()


def test_only_whole_results_are_offered_while_replicates_run_and_after_cancel(visit, genomes_zip):
    visitor = visit()
    visitor.bring(genomes_zip)
    settings = visitor.page.url.partition("?")[2]
    visitor.follow(f"robustness?{settings}&tries=100&rate=0.05", until=".st-key-cancel-work")
    visitor.page.get_by_text("can be downloaded once all have run").wait_for()
    visitor.click("Cancel")
    assert "Stopped." in visitor.text
    name, picture = saved(visitor, "The two trees (SVG)")
    assert name == "perturbed-tree-rdl-reactions-5pct-replicate-1.svg"
    assert "RDL, with wrong reactions at a rate of 5%" in picture
    assert not visitor.page.get_by_role("button", name="Replicates (TSV)").count()


def test_uploaded_networks_get_errors_in_their_links(visit, tmp_path):
    for number in range(5):
        graph = nx.gnm_random_graph(30, 80, seed=number)
        nx.write_edgelist(
            nx.relabel_nodes(graph, "p{}".format), tmp_path / f"{number}.edges", data=False
        )
    visitor = visit()
    visitor.bring(*tmp_path.glob("*.edges"))
    visitor.go("Robustness")
    assert "With wrong links, the RDL tree" in visitor.text
    assert "Wrong reactions" not in visitor.text and not visitor.errors
