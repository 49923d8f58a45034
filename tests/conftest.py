import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

from metaphylo import import_files
from metaphylo.cli import main
from metaphylo.model import dataset_file

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


def missing(what):
    """Skip for want of something, except in CI, where everything must run."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session", autouse=True)
def _private_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("METAPHYLO_CACHE", str(tmp_path_factory.mktemp("cache")))
        # Nothing listens on the discard port, so no test can reach the real KEGG by accident.
        patch.setenv("METAPHYLO_KEGG_URL", "http://127.0.0.1:9")
        yield


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        missing("the real files in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def program():
    """Find an installed program by name."""
    return lambda name: shutil.which(name) or missing(f"the program {name}")


@pytest.fixture(scope="session")
def kegg2018_file(shared_data, tmp_path_factory):
    folder = shared_data / "kegg-2018"
    base = tmp_path_factory.getbasetemp()
    path = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "kegg2018.metaphylo"
    with FileLock(f"{path}.lock"):
        if not path.exists():
            imported = import_files(
                folder / "enzymes.tsv.gz",
                maps=folder / "maps" / "ec",
                taxonomy=folder / "taxonomy.tsv",
                structures=folder / "structures.tsv.gz",
            )
            dataset_file.save(imported, path)
    return path


@pytest.fixture(scope="session")
def kegg2018(kegg2018_file):
    return dataset_file.load(kegg2018_file)


@pytest.fixture
def cli(capsys):
    """Runs a command, checks its exit code, and gives its ``out`` and ``err``."""

    def run(*arguments, code=0):
        returned = main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert returned == code, printed.err
        return printed

    return run


@pytest.fixture
def stand_in_kegg(shared_data, tmp_path, monkeypatch):
    """Downloads come from recordings, into an empty cache."""
    from tests.kegg_stand_in import Recordings, StandIn

    with StandIn(Recordings(shared_data)) as stand_in:
        monkeypatch.setenv("METAPHYLO_KEGG_URL", stand_in.url)
        monkeypatch.setenv("METAPHYLO_CACHE", str(tmp_path / "cache"))
        yield stand_in
