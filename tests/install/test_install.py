"""The package as users get it: in a clean environment, outside the checkout, and read-only."""

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests import manual
from tests.browser import driver

pytestmark = pytest.mark.install
ROOT = Path(__file__).parents[2]
UV = Path(sys.executable).with_name("uv")


def run(*command, **how):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **how).stdout


def wheel(folder):
    run(UV, "build", "-q", "--wheel", "--out-dir", folder / "dist", ROOT)
    return next((folder / "dist").glob("*.whl"))


@pytest.mark.parametrize(
    ("source", "page", "shown"),
    [
        (wheel, "", "taxonomy clades found"),
        (lambda _: f"git+{ROOT.as_uri()}", "data", "28 selected"),
    ],
    ids=["wheel", "git"],
)
def test_the_app_and_the_tutorials_run(
    source, page, shown, program, shared_data, tmp_path, monkeypatch
):
    environment, home = tmp_path / "environment", tmp_path / "home"
    (tmp_path / "pins").write_text((ROOT / "requirements.txt").read_text().replace("-e .", ""))
    run(UV, "venv", "-q", "--python", sys.executable, environment)
    install = "pip", "install", "-q", "--link-mode=copy", "--python", environment
    run(UV, *install, "-c", tmp_path / "pins", source(tmp_path))
    (package,) = environment.glob("lib/*/site-packages/metaphylo")
    run("chmod", "-R", "a-w", package, f"{package}_dashboard")
    # Root ignores permissions unless it gives up that right.
    as_user = [program("setpriv"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*as_user, environment / "bin" / "metaphylo"]
    home.mkdir()
    monkeypatch.chdir(home)
    monkeypatch.delenv("METAPHYLO_CACHE")
    for name in "PYTHONPATH", "NUMBA_CACHE_DIR":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "cache"))

    newick = run(*command, "tree", "--method", "jaccard", "--organisms", "eco,stm,bsu,mja")
    assert "(eco:" in newick or "(stm:" in newick
    with driver.server(command=command) as server, driver.chromium(program("chromium")) as browser:
        assert shown in driver.Visitor(browser, server.url).open(page).text

    def cli(*arguments):
        done = subprocess.run([*command, *arguments], text=True, capture_output=True, check=False)
        assert done.returncode == 0, done.stderr
        return SimpleNamespace(out=done.stdout, err=done.stderr)

    for tutorial in (ROOT / "docs" / "tutorials").glob("*.md"):
        manual.download(tutorial, shared_data)
        assert manual.follow(tutorial, cli)
    assert list((home / "cache").rglob("*.nbi")), "compiled code is kept in the user's cache"
    assert not list(package.rglob("*.nbi"))
