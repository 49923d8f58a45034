import os
from pathlib import Path

import numpy as np
import pytest

from metaphylo.errors import InputError
from metaphylo.store import Store, content_key, write_atomically


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("METAPHYLO_CACHE", str(tmp_path / "cache"))


def age(store, seconds):
    for path in store.folder.iterdir():
        os.utime(path, (0, path.stat().st_mtime - seconds))


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "result"
    path.write_text("old")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        write_atomically(path, b"new")
    assert [p.read_text() for p in tmp_path.iterdir()] == ["old"]


def test_a_write_keeps_links_and_permissions(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    write_atomically(tmp_path / "link", b"new")
    assert (tmp_path / "real").read_bytes() == b"new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


def test_a_full_store_drops_the_oldest_or_refuses():
    store = Store("things", max_bytes=25)
    for key in "abc":
        store.put(key, key.encode() * 10)
        age(store, 10)
    assert [store.get(key) for key in "abc"] == [None, b"b" * 10, b"c" * 10]
    with pytest.raises(InputError, match="full"):
        store.put("d", b"d" * 10, evict=False)
    assert store.get("b")


def test_entries_expire_and_no_key_is_a_path(tmp_path, monkeypatch):
    monkeypatch.setattr("metaphylo.store.RECOUNT_SECONDS", 0)
    store = Store("things", max_bytes=100, max_age_seconds=60)
    store.put("../../outside", b"x")
    assert [path.parent for path in tmp_path.rglob("*") if path.is_file()] == [store.folder]
    age(store, 61)
    assert store.get("../../outside") is None
    store.put("new", b"y")
    assert len(list(store.folder.iterdir())) == 1


@pytest.mark.parametrize(("max_bytes", "most_listings"), [(10_000, 1), (100, 12)])
def test_writes_seldom_list_the_store(monkeypatch, max_bytes, most_listings):
    store, listings, iterdir = Store("things", max_bytes), [], Path.iterdir
    monkeypatch.setattr(Path, "iterdir", lambda path: listings.append(path) or iterdir(path))
    for key in range(200):
        store.put(str(key), b"x")
    assert len(listings) <= most_listings
    assert 90 <= len(list(store.folder.iterdir())) <= max_bytes


def test_keys_follow_content():
    assert content_key({"a": 1, "b": {2, 3}}) == content_key({"b": {3, 2}, "a": 1})
    assert content_key(np.zeros((2, 3))) != content_key(np.zeros((3, 2)))
    assert content_key("ab", "c") != content_key("a", "bc")
