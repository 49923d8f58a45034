import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from metaphylo.errors import InputError
from pages.parts.server import hosting, uploads
from pages.parts.server.uploads import Entry, Locker

LOCKER = Locker("a" * 48)


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("METAPHYLO_CACHE", str(tmp_path))


def add(name, content=b"x", locker=LOCKER, file=None):
    with locker.changing({file or name: content}) as index:
        time.sleep(0.002)
        index.datasets[name] = Entry(name, {"data": file or name}, 1, 0)


def test_tabs_that_write_at_once_keep_each_others_entries():
    names = [str(number) for number in range(20)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, names))
    assert LOCKER.index().datasets.keys() == set(names)


@pytest.mark.parametrize("limit", ["MOST_HOSTED_BYTES_A_BROWSER", "MOST_BYTES", "MOST_DATASETS"])
def test_what_does_not_fit_is_refused_and_displaces_nothing(limit, monkeypatch):
    monkeypatch.setattr(uploads, limit, 1 if limit == "MOST_DATASETS" else 1500)
    add("old", b"o" * 1000)
    newcomer = Locker("b" * 48) if limit == "MOST_BYTES" else LOCKER
    with pytest.raises(InputError, match=r"no room|full"):
        add("new", b"n" * 1000, newcomer)
    assert list(LOCKER.index().datasets) == ["old"] and LOCKER.file("old")
    assert not newcomer.file("new")
    with LOCKER.changing() as index:
        index.datasets.clear()
    add("new", b"n" * 1000, newcomer)


def test_only_old_versions_and_the_oldest_long_selections_go(monkeypatch):
    monkeypatch.setattr(uploads, "MOST_LOOSE_FILES", 2)
    add("mine", file="first version")
    add("mine", file="second version")
    for key in "abc":
        with LOCKER.changing({key: b"eco,bsu"}):
            pass
    kept = [key for key in ("first version", "second version", *"abc") if LOCKER.file(key)]
    assert kept == ["second version", "b", "c"] == list(LOCKER.index().sizes)


def test_a_visit_puts_off_the_expiry(tmp_path):
    def wait(days):
        for path in (tmp_path / "uploads").iterdir():
            os.utime(path, (0, path.stat().st_mtime - days * 86400))

    add("mine")
    for _ in range(2):
        wait(uploads.kept_days() - 1)
        LOCKER.renew()
    assert LOCKER.file("mine")
    wait(uploads.kept_days() + 1)
    LOCKER.renew()
    assert not LOCKER.file("mine") and not LOCKER.index().datasets


@pytest.mark.parametrize(("personal", "allowed", "shown"), [(1, 500, 500), (1, 9, 9), (0, 500, 64)])
def test_no_box_promises_more_than_the_server_takes(personal, allowed, shown, monkeypatch):
    monkeypatch.setenv("METAPHYLO_PERSONAL", str(personal))
    monkeypatch.setattr("streamlit.get_option", {"server.maxUploadSize": allowed}.get)
    assert hosting.largest_upload_mb() == shown
