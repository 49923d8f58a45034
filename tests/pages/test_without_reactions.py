"""A pangenome has gene families and no reactions. No page takes it for plain networks."""

from dataclasses import replace

import numpy as np
import pytest

import metaphylo
from metaphylo.model import dataset_file
from pages.parts.frame import selection
from tests.builders import family_dataset
from tests.pages.test_settings import opened
from tests.pages.test_small_selections import PAGES, QUICK, TABS


@pytest.fixture(scope="module")
def pangenome(tmp_path_factory):
    rng, rows = np.random.default_rng(0), [np.arange(120) < 60]
    while len(rows) < 24:
        rows.append(rows[rng.integers(len(rows))] ^ (rng.random(120) < 0.06))
    copies = {
        f"s{n:02}": {f"group_{g}": 1 for g in np.flatnonzero(row)} for n, row in enumerate(rows)
    }
    resistant = list(copies)[::2]
    for id_ in resistant:
        copies[id_]["tet"] = 2
    dataset = family_dataset(copies, names={"tet": "tetracycline efflux"})
    newick = metaphylo.tree(dataset, "jaccard").format("newick")
    dataset = replace(
        dataset,
        reference=newick,
        metadata={"Resistant": {id_: "yes" if id_ in resistant else "no" for id_ in copies}},
    )
    dataset_file.save(dataset, path := tmp_path_factory.mktemp("pangenome") / "data")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("METAPHYLO_DATA", str(path))
        selection.built_in.cache_clear()
        yield {"organisms": ",".join(dataset.ids), **QUICK}
    selection.built_in.cache_clear()


def words_of(app):
    kinds = app.error, app.warning, app.info, app.markdown, app.caption
    return " ".join(each.value for kind in kinds for each in kind)


@pytest.mark.parametrize("page", [page for page in PAGES if page != "methods"])
def test_no_tab_fails_or_speaks_of_plain_networks(pangenome, page):
    setting, tabs = TABS.get(page, ("way", "preset"))
    for tab in tabs.split():
        app = opened(page, {setting: tab, **pangenome})
        assert "lain network" not in words_of(app), tab


def test_the_methods_that_need_networks_say_so_and_the_others_draw(pangenome):
    app = opened("compare", pangenome | {"clade": "s00,s01"})
    assert not app.error and "lain network" not in words_of(app)
    assert "gene families but no reactions" in words_of(app)


def test_gains_losses_and_traits_take_the_families(pangenome):
    assert not opened("ancestors", pangenome).error
    app = opened("traits", pangenome)
    assert not app.error and "tetracycline efflux" in app.dataframe[0].value.iloc[0].to_string()


def test_the_roster_counts_families_and_calls_none_sparse(pangenome):
    app = opened("data", pangenome)
    assert "sparse" not in words_of(app)
    assert any("families" in table.value for table in app.dataframe)
