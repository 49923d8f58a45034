import pytest

from tools import check_kegg


@pytest.fixture
def whole(server):
    server.recordings.maps = None
    return server


def test_all_assumptions_hold_for_the_recordings(whole, cache, capsys):
    assert check_kegg.main() == 0, capsys.readouterr().out
    assert len(whole.requests) == len(set(whole.requests)) == 11
    assert not (cache / "kegg").exists()


@pytest.mark.parametrize(
    ("path", "reply", "failing"),
    [
        ("list/genome", "T01001\thsa; Homo sapiens (human)\n", "list/genome"),
        ("list/pathway/hsa", '{"pathways": []}\n', "list/pathway/hsa"),
        ("link/ko/hsa", "hsa:2271\tko:K01679\n", "KEGG's own map"),
        ("link/ko/zzzzz", "hsa:2271\tko:K01679\n", "unknown organism"),
    ],
)
def test_a_changed_reply_fails_its_assumption(whole, capsys, path, reply, failing):
    whole.recordings.replaced[path] = reply
    assert check_kegg.main() == 1
    (line,) = [line for line in capsys.readouterr().out.splitlines() if line.startswith("FAILS")]
    assert failing in line


def test_it_stops_when_blocked(whole):
    whole.fail(".*", 403)
    assert check_kegg.main() == 1
    assert len(whole.requests) == 1
