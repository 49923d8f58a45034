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

    family = '.clade[data-tip^="Enterobacteriaceae"]'
    node = visitor.page.locator(family).first.get_attribute("data-node")
    click(visitor, f'.branch[data-node="{node}"]')
    assert "Ancestor of Enterobacteriaceae" in details(visitor)
    assert "Reactions: about" in details(visitor)
    click(visitor, family)
    assert "what it had with a probability above 50%" in details(visitor)
    assert "what it had with a probability above 50%" in details(visit(visitor.page.url))

    visitor.page.get_by_role("button", name="Download").first.click()
    branches = pd.read_table(io.BytesIO(visitor.download("Branches")), index_col="node")
    assert branches.loc["Enterobacteriaceae", "tips"] == "eco,stm"
    assert b'[&name="Enterobacteriaceae"' in visitor.download("Annotated")
    visitor.page.keyboard.press("Escape")

    visitor.click("Add to the selection")
    assert "Inferred ancestors are no evidence" in visitor.text
    visitor.type("Find a function", "M00567")
    assert "M00567" in visitor.page.locator(".view").inner_text()
    assert "The ancestor of all 28" in details(visitor)
    with visitor.answered():
        events = visitor.page.locator(".st-key-details [data-testid=stDataFrame]")
        events.click(position={"x": 16, "y": 52})  # the tick box of the first row
    assert "On the branch to it" in details(visitor)
    visitor.click("Its steps here")
    assert "Key step" in visitor.page.get_by_test_id("stPopoverBody").inner_text()
    visitor.page.keyboard.press("Escape")
    visitor.go("Compare")
    assert any("ancestor" in label for label in visitor.tree_labels())


def test_a_clade_on_compare_leads_to_its_branch(visit):
    visitor = visit("compare?organisms=eco,stm,bsu,sau,mja&clade=eco,stm")
    assert "Reconstructed on the taxonomy" in visitor.text
    visitor.click("See its gains and losses", role="link")
    assert "Ancestor of Enterobacteriaceae" in details(visitor)
