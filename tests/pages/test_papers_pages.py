"""The pages of the papers' own analyses: Conserved regions and Robustness."""

import pytest

import metaphylo
from metaphylo.model.dataset import Dataset
from pages.parts.frame import selection
from tests.analyses.conserved.test_partners import screens, species
from tests.analyses.robustness.test_kinds import pangenome
from tests.analyses.robustness.test_networks import relatives, unpaired
from tests.pages.test_settings import opened

GENOMES = "bsu,eco,mja,stm"


@pytest.fixture
def serve(monkeypatch):
    """Puts a dataset beside a few genomes, in the atlas's place."""

    def with_genomes(dataset):
        both = Dataset.merged([dataset, metaphylo.load(organisms=GENOMES)])
        monkeypatch.setattr(selection, "built_in", lambda: both)

    return with_genomes


def then_select(app, organisms):
    app.query_params["organisms"] = organisms
    return app.run()


def said(app):
    return " ".join(each.value for each in [*app.markdown, *app.error]).replace("\\", "")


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


def test_a_radius_stays_with_its_data_and_homologs_are_judged_by_partners(serve):
    serve(species(screens(0), 90))
    app = opened("conserved", {"organisms": "bsu,eco", "d": "6"})
    assert then_select(app, "eco,stm").slider[0].value == 6
    assert then_select(app, "f,y").slider[0].value == 3
    assert "pairs of homologs share more" in said(app) and not app.error
    earlier = opened("conserved", {"organisms": "f,y", "d": "1", "c": "1.9", "node": "f3|y3"})
    assert "nodes in both networks" in said(earlier) and earlier.slider[0].value == 1
    assert headings(earlier) == [r"Around f3 \/ y3"]


def test_choosing_a_pathway_moves_to_its_largest_piece():
    app = opened("conserved", {"organisms": "bsu,eco", "centre": "C00022", "part": "00010"})
    app.selectbox(key="part menu").set_value("00230").run()
    assert "Around Pyruvate" not in headings(app) and not app.error


@pytest.mark.parametrize("earlier", [{"errors": "incomplete"}, {"tested": "mmal"}])
def test_errors_chosen_for_genomes_give_way_on_networks(serve, earlier):
    serve(species(relatives(), 80))
    app = opened("robustness", {"organisms": GENOMES, "tries": "1", **earlier})
    assert not then_select(app, "a,b,c,d").error
    assert "With wrong links, the RDL tree" in said(app)


def test_a_pangenome_has_robustness_but_no_conserved_regions(serve):
    serve(dataset := pangenome())
    settings = {"organisms": ",".join(dataset.ids), "tries": "1"}
    assert "With wrong gene families" in said(opened("robustness", settings))
    assert not opened("robustness", settings | {"check": "simulation"}).error
    assert "gene families but no reactions" in said(opened("conserved", settings))


@pytest.mark.parametrize("page", ["compare", "robustness"])
def test_networks_that_share_nothing_are_sent_for_homologs(serve, page):
    serve(unpaired(relatives()))
    assert "table of homologs" in said(opened(page, {"organisms": "a,b,c,d", "tries": "1"}))
