import gzip
import io
import subprocess
import sys
import tracemalloc
import zipfile

import pytest

from metaphylo.errors import InputError
from metaphylo.importing.formats import ImportOptions
from metaphylo.importing.importer import import_inputs
from metaphylo.io import archives
from metaphylo.io.archives import TooMuch, members_at, members_of
from metaphylo.io.files import id_from_name

MB = 1 << 20


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("name", "id_"),
    [
        ("runs/bin.34.emapper.annotations.gz", "bin.34"),
        ("C:\\data\\fly.EDGES", "fly"),
        ("GCF_000005845.2.xml", "GCF_000005845.2"),
        ("annotations.tsv", "annotations"),
    ],
)
def test_ids_from_file_names(name, id_):
    assert id_from_name(name) == id_


def test_an_archive_is_a_folder_on_disk_and_in_memory(tmp_path):
    members = {"x/a.ko.gz": gzip.compress(b"K00016"), "x/": "", "__MACOSX/x/._a": "?", "b": "b"}
    (path := tmp_path / "all.zip").write_bytes(zipped(members))
    for listed in members_at([path]), members_of([(str(path), path.read_bytes())]):
        files = [(f.name, f.content, f.in_folder) for f in (member.read() for member in listed)]
        assert files == [(f"{path}/x/a.ko.gz", b"K00016", True), (f"{path}/b", b"b", True)]


@pytest.mark.parametrize(
    ("archive", "message"),
    [
        (zipped({"a": "K00016", "../b": "K00016"}), "the path '../b' leads out of the archive"),
        (zipped({"/etc/b": "K00016"}), "leads out of the archive"),
        (zipped({"x\\..\\..\\b": "K00016"}), "leads out of the archive"),
        (zipped({"a": "K00016"})[:-9], "damaged or cut short"),
        (zipped({"a": "K00016"}, zipfile.ZIP_BZIP2), "an unusual compression"),
        (zipped({}), "must hold 1 to"),
        (zipped({"[Content_Types].xml": ""}), "a workbook"),
        (zipped({"a": bytes(3 * MB)}), "unpacks to more than 2 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_costs_only_itself(archive, message):
    result = import_inputs(members_of([("bad.zip", archive), ("good", b"K00016")], 2 * MB))
    (failure,) = result.failures
    assert (failure.file, result.dataset.ids) == ("bad.zip", ("good",))
    assert message in failure.problem


def test_gzip_inside_an_archive_counts_against_the_limit():
    member = gzip.compress(bytes(MB))
    listed = members_of([("a.zip", zipped({f"{n}.gz": member for n in range(500)}))], 2 * MB)
    tracemalloc.start()
    try:
        with pytest.raises(TooMuch, match="unpack to more than 2 MB"):
            import_inputs(listed)
        assert tracemalloc.get_traced_memory()[1] < 20 * MB
    finally:
        tracemalloc.stop()


def test_a_few_broken_uploads_do_not_use_up_the_limit():
    cut, bomb = gzip.compress(bytes(range(256)) * 999)[:-9], gzip.compress(bytes(3 * MB))
    uploads = [*((f"{n}.gz", cut) for n in range(9)), ("bomb", bomb), ("good", b"K00016")]
    result = import_inputs(members_of(uploads, 2 * MB))
    assert (len(result.failures), result.dataset.ids) == (10, ("good",))
    with pytest.raises(TooMuch):
        import_inputs(members_of([("bomb", bomb)] * 5, 2 * MB))


def test_counts_of_files_lines_and_organisms_are_bounded(monkeypatch):
    uploads = [("a", b"K00016\n" * 4), ("b", b"K00016")]
    (failure,) = import_inputs(members_of(uploads), options=ImportOptions(max_lines=3)).failures
    assert str(failure) == "a: has more than 3 lines, this server's limit"
    with pytest.raises(InputError, match="more than 1 organisms"):
        import_inputs(members_of(uploads), options=ImportOptions(max_organisms=1))
    monkeypatch.setattr(archives, "MAX_MEMBERS", 1)
    with pytest.raises(TooMuch, match="more than 1 files"):
        members_of(uploads)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
def test_hostile_files_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    doctype = f'<?xml version="1.0"?><!DOCTYPE NAME [<!ENTITY e0 "ha">{laughs}]>'
    member = gzip.compress(bytes(MB))
    files = {
        "bomb.tsv.gz": member * 20_000,
        "escape.zip": zipped({"../a": "K00016"}),
        "map.xml": (doctype.replace("NAME", "pathway") + '<pathway org="&e12;"/>').encode(),
        "model.xml": (doctype.replace("NAME", "sbml") + '<sbml level="&e12;"/>').encode(),
        "line.tsv": b"x=K00016 " * 200_000,
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    with (tmp_path / "huge.tsv").open("wb") as sparse:
        sparse.truncate(20_000 * MB)
    (tmp_path / "good.txt").write_text("K00016\n")
    capped = (
        "import resource, sys; from metaphylo.cli import main;"
        "resource.setrlimit(resource.RLIMIT_DATA, (2 << 30,) * 2);"
        "resource.setrlimit(resource.RLIMIT_CPU, (30, 30)); sys.exit(main(sys.argv[1:]))"
    )
    command = [sys.executable, "-c", capped, "import", tmp_path, "-o", tmp_path / "out"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 2, result.stderr
    assert "6 of the files could not be used. Wrote the other files' 1 organism" in result.stderr
