import gzip
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from metaphylo import jobs
from metaphylo.errors import InputError
from metaphylo.sources import kegg
from metaphylo.sources.kegg import replies, service, snapshots, transfer
from tests.kegg_stand_in import FEW_MAPS

REQUESTS = [
    replies.NAMES,
    replies.LINEAGES,
    replies.RELEASE,
    replies.PATHWAYS,
    replies.ENZYMES,
    replies.reference_map("00020"),
    replies.genes_of("hsa"),
    replies.pathways_of("hsa"),
]
FAULTS = {
    500: "HTTP 500",
    503: "HTTP 503",
    "stall": "timed out",
    "hang up": "broke off",
    "empty": "is empty",
    "web page": "web page",
    "cut in transit": "broke off",
    "cut at source": "cut short",
}


def download(*requests):
    transfer.download(snapshots.current(), requests, "")


def fetching(*arguments):
    command = [sys.executable, "-m", "metaphylo", "fetch", *map(str, arguments)]
    return subprocess.Popen(command, stderr=subprocess.DEVNULL)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_retried_or_named_and_never_cached(server, monkeypatch, fault):
    for request in REQUESTS[-1:] if fault == "stall" else REQUESTS:
        server.fail(request.path, fault)
        with monkeypatch.context() as patch, pytest.raises(kegg.KeggError, match=FAULTS[fault]):
            if fault == "stall":
                patch.setattr(service, "SILENCE_SECONDS", 0.1)
            download(request)
        assert not snapshots.current().has(request)
        server.fail(request.path, "hang up" if fault == "stall" else fault, times=2)
        download(request)
        assert snapshots.current().content(request).decode() == server.recordings.reply(
            request.path
        )


def test_a_reply_without_a_length_counts_once_it_repeats(server):
    request = replies.genes_of("syn")
    server.fail(request.path, "cut without length")
    with pytest.raises(kegg.KeggError, match="cut short"):
        download(request)
    server.fail(request.path, "no length")
    download(request)
    assert len(snapshots.current().read(request)) == 1724


def test_lineages_cut_between_rows_are_refused(server):
    whole = server.recordings.reply(replies.LINEAGES.path)
    with pytest.raises(InputError, match="not a whole hierarchy"):
        replies.LINEAGES.parse(whole[: whole.index("AArchaea")].encode())


@pytest.mark.parametrize("answer", ["empty", 400, 404])
@pytest.mark.parametrize("path", ["link/ko/hsa", "list/pathway/hsa"])
def test_a_withdrawn_organism_costs_only_itself(server, path, answer):
    server.fail(path, answer)
    fetched = kegg.fetch(["hsa", "syn"])
    assert fetched.ids == ("syn",)
    assert "Homo sapiens (human) [hsa] but sends no data" in fetched.problems[0]
    with pytest.raises(kegg.KeggError, match="Homo sapiens"):
        kegg.fetch(["hsa"])
    server.mend()
    assert kegg.fetch(["hsa", "syn"]).ids == ("hsa", "syn")
    server.fail(path, answer)
    assert "Homo sapiens" in kegg.refresh()[0]
    assert kegg.downloaded() == ["syn"]


def test_a_refresh_that_gets_no_organism_keeps_the_old_ones(server):
    kegg.fetch(["hsa", "syn"])
    server.fail("link/ko/.*", 400)
    with pytest.raises(kegg.KeggError, match="old download stays in use"):
        kegg.refresh()
    assert kegg.downloaded() == ["hsa", "syn"]


@pytest.mark.parametrize(
    ("status", "message"), [(403, "blocks addresses"), (302, "genes of Homo sapiens .*HTTP 302")]
)
def test_a_refusal_stops_at_once(server, status, message):
    kegg.fetch(["syn"])
    server.take_requests()
    server.fail("link/ko/.*", status)
    with pytest.raises(kegg.KeggError, match=message):
        kegg.fetch(["hsa", "reh"])
    assert server.requests == ["link/ko/hsa"]
    server.mend()
    assert kegg.fetch(["hsa"]).ids == ("hsa",)


def test_403_also_stops_the_threads_that_wait_for_their_turn(server, monkeypatch):
    monkeypatch.setenv("METAPHYLO_KEGG_RATE", "1")
    server.fail(".*", 403)
    with pytest.raises(kegg.KeggError, match="HTTP 403"):
        download(*REQUESTS)
    assert len(server.requests) == 1


def test_a_passing_404_does_not_cost_a_map(server):
    server.fail("get/ko.*", 404)
    with pytest.raises(kegg.KeggError, match="none of its reference maps"):
        kegg.fetch(["syn"])
    first = replies.reference_map(FEW_MAPS[0])
    server.mend()
    download(first)
    server.fail("get/ko.*", 404)
    with pytest.raises(kegg.KeggError, match="HTTP 404"):
        kegg.fetch(["syn"])
    server.fail("get/ko.*", 404, times=2)
    fetched = kegg.fetch(["syn"])
    assert tuple(fetched.dataset.catalogue.pathway_names) == FEW_MAPS
    assert not fetched.problems


def test_a_kill_loses_nothing(server, cache, tmp_path):
    server.fail("list/pathway/reh", "stall", times=1)
    process = fetching("hsa,reh,syn", "-o", tmp_path / "data")
    assert server.stalled.wait(120)
    process.kill()
    process.wait()
    assert kegg.downloaded() == ["hsa"]
    assert all(gzip.decompress(file.read_bytes()) for file in cache.glob("kegg/*/*"))
    server.take_requests()
    assert kegg.fetch(["hsa", "reh", "syn"]).ids == ("hsa", "reh", "syn")
    assert server.requests == ["list/pathway/reh", "link/ko/syn", "list/pathway/syn"]


def test_the_rate_holds_over_threads_processes_and_retries(server, monkeypatch, tmp_path):
    rate = 5
    monkeypatch.setenv("METAPHYLO_KEGG_RATE", str(rate))
    server.fail("list/genome", "stall", times=1)
    server.fail("link/ko/.*", 503, times=3)
    groups = ["hsa,reh,eco", "hsa,syn,bsu", "syf,hpse", "syf,mja"]
    processes = [fetching(codes, "-o", tmp_path / codes) for codes in groups[:2]]
    assert server.stalled.wait(120)
    server.closing.set()  # ends the stall, now that a process is under way
    with ThreadPoolExecutor() as threads:
        list(threads.map(kegg.fetch, [codes.split(",") for codes in groups[2:]]))
    assert [process.wait() for process in processes] == [0, 0]
    assert len(server.requests) - 4 == len(set(server.requests)) == 6 + 4 + 2 * 8
    # A busy machine can log a request late, so a stretch may hold two more than its share.
    times = server.times
    assert all(times[i + 8] - times[i] >= 6 / rate for i in range(len(times) - 8))


def test_only_loopback_may_be_asked_faster_than_kegg_allows(monkeypatch):
    assert service.request_interval("rest.kegg.jp") == 1 / 1.5
    assert service.request_interval("127.0.0.1") == 0
    monkeypatch.setenv("METAPHYLO_KEGG_RATE", "50")
    assert service.request_interval("rest.kegg.jp") == 1 / 1.5
    monkeypatch.setenv("METAPHYLO_KEGG_RATE", "0")
    with pytest.raises(InputError, match="requests a second"):
        service.request_interval("rest.kegg.jp")


def test_a_stalled_download_leaves_the_pool_free_and_can_be_cancelled(server, monkeypatch):
    def cancel(label, done, total):
        if label == kegg.WAITING and server.stalled.is_set():
            raise KeyboardInterrupt

    monkeypatch.setattr(transfer, "PATIENCE_SECONDS", 0.05)
    monkeypatch.setattr(jobs.scheduling, "POOL", ThreadPoolExecutor(1))
    server.fail(".*", "stall")
    with jobs.running(progress=cancel), pytest.raises(KeyboardInterrupt):
        kegg.directory()
    assert list(jobs.run(max, 1, [2], "")) == [2]
    assert server.requests == ["list/genome"]
