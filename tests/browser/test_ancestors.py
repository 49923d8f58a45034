import io

import pandas as pd


def click(visitor, selector):
    with visitor.answered():
        visitor.page.locator(selector).first.dispatch_event("click")


def details(visitor):
    return visitor.page.locator(".st-key-details").inner_text().replace("\u2060", "")


def test_click_search_download_and_add_an_ancestor(visit):
    visitor = visit()
    visitor.go("Gains and losses")
    assert "The tree is the taxonomy" in visitor.text
    assert "lost" in details(visitor)

    click(visitor, '.branch[data-tip^="Enterobacteriaceae"]')
    assert "Ancestor of Enterobacteriaceae" in details(visitor)
    assert "reactions gained" in details(visitor)
    click(visitor, '.clade[data-tip^="Enterobacteriaceae"]')
    assert "complete modules" in details(visitor)
    assert "complete modules" in details(visit(visitor.page.url))

    visitor.page.get_by_role("button", name="Download").first.click()
    branches = pd.read_table(io.BytesIO(visitor.download("Branches")), index_col="node")
    assert branches.loc["Enterobacteriaceae", "tips"] == "eco,stm"
    assert b'[&name="Enterobacteriaceae"' in visitor.download("Annotated")
    visitor.page.keyboard.press("Escape")

    visitor.click("Add to the selection")
    assert "Inferred ancestors are no evidence" in visitor.text
    visitor.type("Find a module", "methanogenesis CO2")
    assert "M00567" in visitor.page.locator(".view").inner_text()
    assert "Their last common ancestor" in details(visitor)
    visitor.go("Compare")
    assert any("ancestor" in label for label in visitor.tree_labels())


def test_the_root_of_a_compare_tree_leads_to_its_ancestor(visit):
    visitor = visit("compare?organisms=eco,stm,bsu,sau,mja")
    click(visitor, '.clade[data-panel="0"][data-node="0"]')
    assert not visitor.errors
    visitor.click("See what their ancestor could do", role="link")
    assert "Ancestor of all 5 organisms" in details(visitor)
