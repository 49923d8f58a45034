import pytest

from tests.pages.test_settings import opened


def headings(app):
    return [each.value for each in app.subheader]


@pytest.mark.parametrize("name", ["centre", "node"])
def test_links_of_this_and_earlier_versions_find_their_compound(name):
    app = opened("conserved", {"organisms": "eco,bsu", name: "C00363"})
    assert "Around dTDP" in headings(app)
    assert "centre" in app.query_params and "node" not in app.query_params


def test_an_ancestor_in_the_link_is_left_for_its_own_page():
    app = opened("conserved", {"organisms": "eco,bsu,stm", "node": "eco,stm"})
    assert not app.error and headings(app)
    assert "node" in app.query_params
