"""A setting changes only when the visitor changes it, and each control shows its setting."""

import io
import subprocess
import sys

import pandas as pd

FEW = "organisms=afu,bsu,eco,mja,sau,stm"


def tour(visitor):
    """Opens and closes every menu, and gives their names."""
    menus = visitor.page.get_by_test_id("stPopoverButton").all()
    for menu in menus:
        with visitor.menu(menu):
            pass
    return " ".join(menu.inner_text() for menu in menus)


def test_after_a_tour_of_the_menus_the_scores_are_those_of_the_command(visit):
    visitor = visit("compare?right=none&root=eco&heatmap=modules&tracks=phylum")
    visitor.pick("Colour by", "Class")
    before = visitor.settings
    toured = tour(visitor)
    assert all(name in toured for name in ("Parameters", "View", "Tracks", "Download"))
    visitor.pick("Colour by", "Order")
    assert visitor.settings == before | {"colour": "order"}

    command = [sys.executable, "-m", "metaphylo", "compare", "--organisms", before["organisms"]]
    table = pd.read_table(io.BytesIO(subprocess.check_output(command)))
    shown = visitor.page.get_by_test_id("stMetricValue").all_inner_texts()
    assert shown == [f"{score:.0%}" for score in table["clade_recovery"]]


def test_a_closed_menu_follows_a_change_from_elsewhere(visit):
    visitor = visit(f"compare?{FEW}&root=eco")
    with visitor.menu("View") as menu:
        assert "(eco)" in menu.inner_text()
    visitor.click("Remove the outgroup")
    visitor.pick("Colour by", "Class")
    with visitor.menu("View") as menu:
        assert "(eco)" not in menu.inner_text()
    visitor.pick("Colour by", "Order")
    assert "root" not in visitor.settings


def test_weights_that_are_all_0_are_refused_and_can_be_mended(visit):
    zeros = "&".join(f"mmal.{of}_weight=0.0" for of in ("enzyme", "input", "output"))
    visitor = visit(f"compare?{FEW}&{zeros}")
    assert "weights are all 0" in visitor.text
    with visitor.menu("Parameters") as menu, visitor.answered():
        menu.get_by_role("slider").first.press("ArrowRight")
    assert not visitor.errors and visitor.tree_labels()
