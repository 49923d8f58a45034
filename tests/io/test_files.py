import gzip
import random
import tracemalloc

import pytest

from metaphylo.errors import InputError
from metaphylo.io import files
from metaphylo.io.archives import members_of
from metaphylo.io.files import File, files_at


def test_gzip_is_known_by_content_and_may_have_several_members():
    assert File.of("a.txt", gzip.compress(b"one") + gzip.compress(b"two")).content == b"onetwo"
    assert File.of("a.gz", b"plain").content == b"plain"


@pytest.mark.parametrize("piece", [1, 7, 64, 1 << 20])
def test_gzip_is_whole_wherever_its_pieces_and_members_end(monkeypatch, piece):
    monkeypatch.setattr(files, "_PIECE", piece)
    parts = [b"a" * 640, b"", random.Random(0).randbytes(300), b"bc" * 500]
    packed = b"\0\0".join(map(gzip.compress, parts)) + bytes(9)
    assert File.of("a", packed).content == b"".join(parts)


def test_gzip_cut_anywhere_is_refused():
    packed = gzip.compress(b"organism\tec\n" * 20)
    for end in range(2, len(packed)):
        with pytest.raises(InputError, match=r"^a\.gz: .*cut short"):
            File.of("a.gz", packed[:end])


def test_a_gzip_bomb_is_not_unpacked_past_the_limit(monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 1 << 20)
    bomb = gzip.compress(bytes(1 << 20)) * 200
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=r"^a\.gz: holds more than 1 MB"):
            File.of("a.gz", bomb)
        assert tracemalloc.get_traced_memory()[1] < 5 << 20
    finally:
        tracemalloc.stop()


def test_only_an_ordinary_file_on_disk_may_be_larger(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 1 << 20)
    text = random.Random(0).randbytes(1 << 20).hex().encode()
    packed = gzip.compress(text, 1)
    for name, content in {"plain": text, "packed": packed}.items():
        (tmp_path / name).write_bytes(content)
        assert File.read(tmp_path / name).content == text
        with pytest.raises(InputError, match="holds more than 1 MB"):
            members_of([(name, content)], 64 << 20)[0].read()
    (tmp_path / "bomb").write_bytes(gzip.compress(bytes(len(text))))
    with pytest.raises(InputError, match="holds more than 1 MB"):
        File.read(tmp_path / "bomb")


def test_an_oversized_file_is_refused(tmp_path):
    with (tmp_path / "big").open("wb") as sparse:
        sparse.truncate(files.MAX_BYTES_FROM_DISK + 1)
    with pytest.raises(InputError, match="big: holds more than 8,192 MB"):
        File.read(tmp_path / "big")


def test_folders_give_each_visible_file_once(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "loop").symlink_to(tmp_path)
    for name in "a", "sub/b", ".hidden":
        (tmp_path / name).write_text(name)
    found = files_at([tmp_path, tmp_path / "a", tmp_path / "sub"])
    assert found == [(False, tmp_path / "a"), (True, tmp_path / "sub/b")]


def test_missing_files_and_empty_folders_are_named(tmp_path):
    with pytest.raises(InputError, match=r"no\\nsuch: No such file"):
        File.read(tmp_path / "no\nsuch")
    with pytest.raises(InputError, match="the folder has no files"):
        files_at([tmp_path])
