import os
from dataclasses import replace

import pytest

import metaphylo
from metaphylo.errors import InputError
from metaphylo.io.files import File
from metaphylo.model import dataset_file
from metaphylo.model.dataset import Dataset
from metaphylo.model.mixing import comparable, mixing_note
from metaphylo.model.taxonomy import name_at
from metaphylo.sources import atlas, kegg, kgml
from metaphylo.sources.kegg import snapshots
from metaphylo.store import Store
from tests.builders import random_dataset
from tests.kegg_stand_in import closed_url


def places(dataset, code):
    index = dataset.catalogue.pathway_reactions
    has = dataset.select([code]).has(index)[0]
    return {place for place, present in zip(index.items, has, strict=True) if present}


def test_a_second_fetch_is_free_and_one_more_organism_costs_two(server, monkeypatch):
    assert kegg.cost(["hsa"]).estimated
    assert not server.requests
    first = dataset_file.to_bytes(kegg.fetch(["hsa", "syn"]).dataset)
    asked = server.take_requests()
    assert len(asked) == len(set(asked)) == 6 + 4 + 2 * 2

    assert dataset_file.to_bytes(kegg.fetch(["SYN ", "hsa", "syn"]).dataset) == first
    assert not server.requests
    assert str(kegg.cost(["hsa", "reh"])) == "2 requests, about 2 s"
    kegg.fetch(["hsa", "reh"])
    assert server.take_requests() == ["link/ko/reh", "list/pathway/reh"]

    monkeypatch.setenv("METAPHYLO_KEGG_URL", closed_url())
    with pytest.raises(kegg.KeggError, match="cannot be reached"):
        kegg.fetch(["hsa", "syf"])
    assert dataset_file.to_bytes(kegg.fetch(["hsa", "syn"]).dataset) == first


def test_human_agrees_with_keggs_own_maps(server, shared_data):
    server.recordings.maps = None
    fetched = kegg.fetch(["hsa", "mtu"])
    files = (shared_data / "kegg-2018" / "maps" / "hsa").iterdir()
    own = [each for file in files if not (each := kgml.parse(File.read(file))).is_overview]
    both = {each.pathway for each in own} & set(server.recordings.recorded_maps())
    truth = {r for m in own if m.pathway in both for step in m.steps for r in step.reactions}
    built = {reaction for pathway, reaction in places(fetched.dataset, "hsa") if pathway in both}
    precision, recall = len(built & truth) / len(built), len(built & truth) / len(truth)
    print(f"{len(both)} maps, {len(built)} built, {len(truth)} drawn: {precision=} {recall=}")
    assert precision > 0.97
    assert recall > 0.97
    assert {pathway for pathway, _ in places(fetched.dataset, "hsa")} <= both
    # Glycolysis is among the maps that were not recorded.
    assert "missing from hsa, mtu: KEGG gave no reference map for 00010" in fetched.problems[0]
    server.take_requests()
    assert kegg.fetch(["hsa", "mtu"]).problems == fetched.problems
    assert not server.requests


def test_names_lineages_enzymes_genes_and_dates_come_along(server):
    fetched = kegg.fetch(["hsa", "hpse"])
    dataset, human = fetched.dataset, fetched.dataset.organism("hsa")
    assert human.name == "Homo sapiens (human)"
    assert name_at(human.lineage, "class") == "Mammalia"
    assert human.lineage[-1].name == "Homo sapiens"
    assert "hsa:2271" in dataset.genes_of("hsa").by_id["K01679"]  # fumarate hydratase
    assert "K04451" in dataset.families["kos"].ids  # p53, which is on no metabolic map
    assert {s.enzymes for s in dataset.catalogue.steps if "R01082" in s.reactions} == {("4.2.1.2",)}
    assert dataset.catalogue.fingerprints
    assert "pathway 2026/10/09" in dataset.provenance[f"{human.source}: release"]
    day = human.source.removeprefix("KEGG ")
    assert dataset.provenance[f"KEGG organisms downloaded on {day}"] == "hpse hsa"
    assert fetched.problems == ("KEGG gives no lineage for hpse, so scores leave them out.",)


@pytest.mark.parametrize("style", ["old", "bare"])
def test_other_reply_styles_give_the_same_organisms(server, style):
    new = kegg.fetch(["hsa", "syn"]).dataset
    snapshots.clear()
    server.recordings.style = style
    other = kegg.fetch(["hsa", "syn"]).dataset
    assert other.digest == new.digest
    assert ("Release 113.0" in str(other.provenance)) == (style == "old")


@pytest.mark.parametrize(
    "code", ["../hsa", "hsa/..", "hsa?x", "hsa#", "hsa+eco", "%2e%2e", "hs\na", "ſce", "", "a" * 99]
)
def test_a_code_never_becomes_a_path_or_a_url(server, cache, code):
    with pytest.raises(InputError, match="not a KEGG organism code"):
        kegg.fetch(["eco", code])
    assert not server.requests
    assert not cache.exists()


def test_only_codes_that_kegg_lists_are_asked_for(server):
    genomes = "T00001\t../x; Not a code\nT01001\thsa; Homo sapiens (human)\n"
    server.recordings.replaced["list/genome"] = genomes
    with pytest.raises(InputError, match="Unknown organism 'hsaa'; did you mean hsa"):
        kegg.fetch(["hsaa"])
    assert server.requests == ["list/genome", "get/br:br08610"]
    assert kegg.directory().ids == ("hsa",)


def test_refreshing_keeps_the_old_snapshot_until_the_new_is_whole(server, cache):
    old = kegg.fetch(["hsa", "syn"]).dataset
    server.recordings.replaced["list/pathway/hsa"] = "hsa00020\tCitrate cycle\n"
    server.recordings.replaced["list/genome"] = "T01001\thsa; Homo sapiens (human)\n"
    for path, fault in [("get/ko00030/kgml", 404), ("link/ko/hsa", 500)]:
        server.fail(path, fault)
    for message in ("HTTP 500", "no longer answers get/ko00030/kgml"):
        with pytest.raises(kegg.KeggError, match=message):
            kegg.refresh()
        assert kegg.fetch(["hsa", "syn"]).dataset.digest == old.digest
        server.mend()
    assert "unfinished" in kegg.summary()
    server.take_requests()
    assert kegg.cost([], refresh=True).requests < 5
    assert "no longer lists syn" in kegg.refresh()[0]
    assert server.requests == ["get/ko00030/kgml"]
    assert {pathway for pathway, _ in places(kegg.fetch(["hsa"]).dataset, "hsa")} == {"00020"}
    assert len(list(cache.glob("kegg/snapshot-*"))) == 1


def test_a_long_abandoned_refresh_starts_again(server):
    kegg.fetch(["syn"])
    whole = server.take_requests()
    server.fail("link/ko/syn", 403, times=1)
    with pytest.raises(kegg.KeggError):
        kegg.refresh()
    os.utime(snapshots.current().next.folder, (0, 0))
    server.take_requests()
    kegg.refresh()
    assert server.requests == whole


@pytest.mark.parametrize("kept", [0, 100])
def test_a_damaged_cache_file_is_downloaded_again(server, cache, kept):
    digest = kegg.fetch(["syn"]).dataset.digest
    os.truncate(next(cache.glob("kegg/*/link_ko_syn.gz")), kept)
    server.take_requests()
    assert kegg.fetch(["syn"]).dataset.digest == digest
    assert server.requests == ["link/ko/syn"]


def test_downloads_join_the_atlas_on_its_taxonomy(server):
    some = atlas.load().select(["eco", "stm", "sce", "syn", "bsu"])
    dataset = kegg.fetch(["hsa", "syn", "ece", "spo"], some).dataset
    assert dataset.ids == ("bsu", "ece", "eco", "hsa", "sce", "spo", "stm", "syn")
    assert dataset.organism("syn").source.startswith("KEGG")
    # KEGG 2018 says Proteobacteria, and puts Dikarya between Fungi and Ascomycota.
    assert dataset.organism("ece").lineage == dataset.organism("eco").lineage
    assert dataset.organism("spo").lineage[:3] == dataset.organism("sce").lineage[:3]
    mixed = dataset.select(["hsa", "eco", "bsu"])
    assert "mixes 2 sources" in mixing_note(mixed)
    assert comparable(mixed).has_step().any(axis=1).all()
    later = kegg.fetch(["reh"], dataset).dataset
    assert "ece hsa reh spo syn" in later.provenance.values()


def test_a_users_own_organism_is_never_replaced(server):
    own = random_dataset(0, organisms=1)
    own = replace(own, organisms=(replace(own.organisms[0], id="syn"),))
    fetched = kegg.fetch(["syn"], own)
    assert fetched.ids == ("syn.kegg",)
    assert fetched.dataset.organism("syn") == own.organism("syn")


def test_the_commands(server, cli, tmp_path):
    data, listed = tmp_path / "data", tmp_path / "list.txt"
    assert "requests, about" in cli("fetch", "hsa,syn", "--dry-run").out
    assert "-o FILE" in cli("fetch", "hsa", code=2).err
    assert not server.requests
    found = cli("fetch", "--search", "homo sap")
    assert "academic" in found.err
    assert found.out.splitlines()[1].startswith("hsa\tHomo sapiens (human)\tFalse\tEukaryota")
    listed.write_text("Organism\r\nHomo sapiens (human)\r\n\r\nSYF\r\n")
    chosen = ["reh, syn", f"@{listed}", "--taxon", "Archaea", "--count", 1]
    assert "academic" in cli("fetch", *chosen, "-o", data).err
    assert {"hsa", "reh", "syf", "syn"} < set(dataset_file.load(data).ids)
    assert "jaccard\t" in cli("compare", "--data", data, "--method", "jaccard").out
    assert "5 organisms" in cli("cache").out
    assert "Refreshed: 5 organisms" in cli("fetch", "--refresh").err


def test_clearing_spares_shared_links_and_strangers(server, cli, cache):
    assert isinstance(metaphylo.fetch("syn, reh"), Dataset)
    assert metaphylo.search_kegg("cupriavidus").loc["reh", "downloaded"]
    for name in ("shared", "tiles", "uploads"):
        Store(name, 100).put("key", b"value")
    strangers = [cache / "README.md", cache / "kegg" / "notes.txt", cache / "tiles" / "roof.png"]
    for file in strangers:
        file.touch()
    assert "no part '..'" in cli("cache", "clear", "..", code=2).err
    cli("cache", "clear")
    left = metaphylo.cache_info()["files"].to_dict()
    assert left == {"kegg": 0, "tiles": 0, "shared": 1, "uploads": 1}
    assert metaphylo.fetch_cost("syn").requests > 2
    metaphylo.clear_cache("shared")
    assert Store("shared", 100).get("key") is None
    assert all(file.exists() for file in strangers)
