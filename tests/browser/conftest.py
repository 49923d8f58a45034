import shutil

import pytest

from metaphylo.sources import atlas
from tests.browser import driver
from tests.sources.samples import reactions_of


@pytest.fixture(scope="package")
def browser(program):
    with driver.chromium(program("chromium")) as started:
        yield started


@pytest.fixture(scope="package")
def dashboard(browser):
    """A personal dashboard on the atlas."""
    with driver.server() as process:
        yield process


@pytest.fixture
def visit(browser, dashboard):
    """Opens an address in a new browser, by default on `dashboard`."""
    visitors = []

    def opened(address="", server=dashboard, **how):
        visitors.append(driver.Visitor(browser, server.url, **how))
        return visitors[-1].open(address)

    yield opened
    for visitor in visitors:
        visitor.context.close()


@pytest.fixture(scope="package")
def genomes(tmp_path_factory):
    """Files by genome. Each lists the reactions of an atlas organism, under a name of its own."""
    folder = tmp_path_factory.mktemp("genomes")
    has = reactions_of(atlas.load().select(["eco", "stm", "bsu", "sau", "mja"]))
    files = {f"my{code}": folder / f"my{code}.txt" for code in has}
    for code, reactions in has.items():
        files[f"my{code}"].write_text("\n".join(sorted(reactions)))
    return files


@pytest.fixture(scope="package")
def genomes_zip(genomes, tmp_path_factory):
    folder = next(iter(genomes.values())).parent
    return shutil.make_archive(tmp_path_factory.mktemp("zip") / "genomes", "zip", folder)
