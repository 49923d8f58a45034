import shutil

import pytest

from metaphylo.sources import atlas
from tests.browser import driver
from tests.sources.samples import reactions_of

NO_ANIMATIONS = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`*, *::before, *::after {
        animation-duration: 0s !important; transition-duration: 0s !important }`);
    document.adoptedStyleSheets.push(sheet);
}"""
"""Drawing a spinner takes a core from the server, and a click waits for whatever moves."""


@pytest.fixture(scope="package")
def browser(program):
    """Chromium without its toolbars, where that is installed, opens a window much sooner."""
    with driver.chromium(shutil.which("chromium-headless-shell") or program("chromium")) as started:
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
        visitors[-1].context.add_init_script(NO_ANIMATIONS)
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
