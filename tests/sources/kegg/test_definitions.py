import pytest

from metaphylo.analyses.modules.names import ko_name
from metaphylo.sources import kegg
from metaphylo.sources.kegg import replies, snapshots


@pytest.mark.parametrize("style", ["new", "old"])
def test_a_download_names_kos_unless_the_user_does(server, style):
    server.recordings.style = style
    assert ko_name("K03553") == "recA"
    kegg.fetch(["syn"])
    assert ko_name("K03553") == "recA: a made-up definition"
    assert ko_name("K01679") == "fumC: another"
    assert ko_name("K03553", "my own") == "recA: my own"


@pytest.mark.parametrize("fault", [404, "web page"])
def test_a_download_does_without_them_and_stays_usable_offline(server, fault):
    server.fail("list/ko", fault)
    assert kegg.fetch(["syn"]).dataset.ids == ("syn",) and ko_name("K03553") == "recA"
    server.mend()
    server.take_requests()
    kegg.fetch(["syn"])
    assert not server.requests and not kegg.cost(["syn"]).requests
    assert kegg.cost(["reh"]).requests == 3
    kegg.fetch(["reh"])
    assert "K03553" in kegg.ko_definitions()
    snapshots.current().file(replies.ORTHOLOGS).write_bytes(b"damaged")
    assert ko_name("K03553") == "recA"


def test_a_block_still_ends_the_download(server):
    server.fail("list/ko", 403)
    with pytest.raises(kegg.KeggError):
        kegg.fetch(["syn"])
    assert server.requests[-1] == "list/ko"
