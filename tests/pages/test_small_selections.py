"""Every page and tab says something, and none fails, with very few or identical organisms."""

from dataclasses import replace

import pytest

from metaphylo.model import dataset_file
from metaphylo.model.dataset import Dataset
from metaphylo.sources import atlas
from pages.parts.frame import frame, selection
from tests.pages.test_settings import opened

TABS = {
    "compare": ("tab", "trees scores misfits pair distances pathways"),
    "robustness": ("check", "errors triangles simulation"),
    "conserved": ("kept", "regions pathways degree modules tables"),
}
PAGES = [path[6:-3] for path in frame.PAGES.values() if path.startswith("pages/")]
QUICK = {"tries": "1", "orders": "3"}


@pytest.fixture(scope="module", autouse=True)
def copies_of_a_small_genome(tmp_path_factory):
    plain = atlas.load().select(["mge", "mpn", "bbu"])
    copies = [plain.select(["mge"]) for _ in range(3)]
    copies = [
        replace(each, organisms=(replace(each.organisms[0], id=f"copy{number}"),))
        for number, each in enumerate(copies)
    ]
    path = tmp_path_factory.mktemp("copies") / "data"
    dataset_file.save(Dataset.merged([plain, *copies]), path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("METAPHYLO_DATA", str(path))
        selection.built_in.cache_clear()
        yield
    selection.built_in.cache_clear()


@pytest.mark.parametrize(
    "organisms", ["", "mge", "mge,mpn", "mge,mpn,bbu", "mge,copy0,copy1,copy2"]
)
@pytest.mark.parametrize("page", [page for page in PAGES if page != "methods"])
def test_every_tab(page, organisms):
    setting, tabs = TABS.get(page, ("way", "preset"))
    for tab in tabs.split():
        app = opened(page, {"organisms": organisms, setting: tab, **QUICK})
        said = [each for each in app.tabs if each.children] or app.error or not app.tabs
        assert said, tab
        if not app.tabs:
            break
