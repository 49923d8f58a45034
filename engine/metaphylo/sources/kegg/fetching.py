"""What a download needs, what it costs, and making or refreshing it."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

from filelock import Timeout

from metaphylo.errors import InputError, some
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.model.taxonomy import lineage_text
from metaphylo.sources.kegg import building, replies, snapshots, transfer
from metaphylo.sources.kegg.building import Fetched
from metaphylo.sources.kegg.joining import joined
from metaphylo.sources.kegg.replies import Request
from metaphylo.sources.kegg.service import REQUESTS_PER_SECOND, Blocked, KeggError
from metaphylo.sources.kegg.snapshots import Snapshot

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")

TERMS = (
    "KEGG offers this service for academic use by academic users only. Any other use, and any "
    "service built on KEGG, needs a licence."
)
TERMS_URL = "https://www.kegg.jp/kegg/legal.html"
USUAL_MAPS = 170
"""For the estimate, until KEGG has listed its maps."""
RESUME_REFRESH_SECONDS = 86400
"""An unfinished refresh that has lain for longer would no longer be fresh."""
_DIRECTORY: list[Request[Any]] = [replies.NAMES, replies.LINEAGES]
_TABLES: list[Request[Any]] = [replies.RELEASE, replies.PATHWAYS, replies.ENZYMES]


@dataclass(frozen=True)
class Cost:
    """The requests that are still to be made. As text, a phrase with the time that they take."""

    requests: int
    estimated: bool = False

    @property
    def seconds(self) -> float:
        return self.requests / REQUESTS_PER_SECOND

    @property
    def notice(self) -> list[str]:
        """The lines to print before the download."""
        return [f"{TERMS} See {TERMS_URL}", f"Downloading from KEGG: {self}"] * bool(self.requests)

    def __str__(self) -> str:
        if not self.requests:
            return "no request"
        if self.seconds < 120:
            duration = f"{math.ceil(self.seconds)} s"
        elif self.seconds < 7200:
            duration = f"{self.seconds / 60:.0f} min"
        else:
            duration = f"{self.seconds / 3600:.1f} h"
        count = f"{'about ' * self.estimated}{self.requests:,} request{'s' * (self.requests > 1)}"
        return f"{count}, about {duration}"


def directory_cost() -> Cost:
    return Cost(len(transfer.missing(snapshots.current(), _DIRECTORY)))


def cost(codes: Iterable[str], *, refresh: bool = False) -> Cost:
    """Of `fetch`, or of `refresh` and then `fetch`. Makes no request."""
    snapshot, wanted = snapshots.current(), _checked(codes)
    if refresh:
        wanted = sorted({*wanted, *snapshot.codes()})
        snapshot = snapshot.next
    requests = [*_DIRECTORY, *_TABLES, *_of_organisms(wanted)]
    if refresh and _is_stale(snapshot):
        return Cost(len(requests) + 1 + USUAL_MAPS, estimated=True)
    count = len(transfer.missing(snapshot, requests))
    count += bool(count) and not snapshot.has(replies.ORTHOLOGS)
    if not snapshot.has(replies.PATHWAYS):
        return Cost(count + USUAL_MAPS, estimated=True)
    maps = len(transfer.missing(snapshot, building.map_requests(snapshot)))
    return Cost(count + maps, estimated=bool(maps))


def downloaded() -> list[str]:
    """The codes that `fetch` can serve without the network."""
    return snapshots.current().codes()


def directory() -> Dataset:
    """All of KEGG's organisms, without steps. Downloads their names and lineages if need be."""
    return _on_current(_directory)


def listing(organisms: Iterable[Organism]) -> "pd.DataFrame":
    """Organisms of the directory as a table."""
    import pandas as pd

    held = set(downloaded())
    rows = [(o.id, o.name, o.id in held, lineage_text(o.lineage)) for o in organisms]
    return pd.DataFrame(rows, columns=["organism", "name", "downloaded", "lineage"])


def fetch(codes: Iterable[str], others: Dataset | None = None) -> Fetched:
    """These organisms, alone or added to ``others``. Only what the cache lacks is downloaded."""
    wanted = _checked(codes)
    if not wanted:
        raise InputError("Name at least one KEGG organism, such as eco or hsa")

    def from_snapshot(snapshot: Snapshot) -> Fetched:
        listed = _directory(snapshot)
        listed.select(wanted)  # refuses an unknown code before the long part
        absent = _download(snapshot, wanted)
        if absent == wanted:
            raise KeggError(f"{_no_data(listed, absent)}.")
        fetched = building.organisms(snapshot, [code for code in wanted if code not in absent])
        if absent:
            problem = f"{_no_data(listed, absent)}; left out."
            fetched = replace(fetched, problems=(problem, *fetched.problems))
        return fetched if others is None else joined(fetched, others, listed)

    return _on_current(from_snapshot)


def refresh() -> list[str]:
    """Download everything again, and switch to it once it is whole. Returns sentences to show."""
    try:
        with snapshots.lock("refresh").acquire(timeout=0):
            old = snapshots.current()
            new = old.next
            if _is_stale(new):
                new.remove()
            listed = _directory(new)
            absent = _download(new, [])
            # Another process may add organisms to the old snapshot meanwhile.
            while wanted := sorted(set(listed.ids) & set(old.codes()) - {*new.codes(), *absent}):
                absent += _download(new, wanted)
            if absent[1:] and not new.codes():
                raise KeggError("KEGG sent data for no organism, so the old download stays in use.")
            _check_no_map_is_lost(old, new)
            retired = sorted(set(old.codes()) - set(listed.ids))
            new.become_current()
    except Timeout:
        raise InputError("Another refresh of the KEGG downloads is running") from None
    gone = [f"KEGG no longer lists {some(retired)}"] * bool(retired)
    gone += [_no_data(listed, absent)] * bool(absent)
    return [f"{sentence}; removed from the cache." for sentence in gone]


def _on_current(action: Callable[[Snapshot], T]) -> T:
    for _ in range(3):
        with suppress(snapshots.Changed):
            return action(snapshots.current())
    return action(snapshots.current())


def _checked(codes: Iterable[str]) -> list[str]:
    return sorted({replies.checked_code(code) for code in codes})


def _of_organisms(codes: Sequence[str], listed: Dataset | None = None) -> list[Request[Any]]:
    names = {code: listed.organism(code).name if listed else code for code in codes}
    return [ask(*each) for each in names.items() for ask in (replies.genes_of, replies.pathways_of)]


def _no_data(listed: Dataset, codes: Sequence[str]) -> str:
    names = some(f"{listed.organism(code).name} [{code}]" for code in codes)
    return f"KEGG lists {names} but sends no data, as for withdrawn organisms"


def _directory(snapshot: Snapshot) -> Dataset:
    transfer.download(snapshot, _DIRECTORY, "Downloading KEGG's list of organisms")
    return building.directory(snapshot)


def _download(snapshot: Snapshot, codes: Sequence[str]) -> list[str]:
    """Gives the codes that KEGG has no data for."""
    is_online = bool(transfer.missing(snapshot, [*_TABLES, *_of_organisms(codes)]))
    transfer.download(snapshot, _TABLES, "Downloading KEGG's lists of maps and enzymes")
    if is_online:
        _download_definitions(snapshot)
    transfer.download_maps(snapshot, building.map_requests(snapshot), "Downloading reference maps")
    requests = _of_organisms(codes, building.directory(snapshot))
    transfer.download_available(snapshot, requests, "Downloading organisms")
    return sorted(set(codes) - set(snapshot.codes()))


def _download_definitions(snapshot: Snapshot) -> None:
    """Only names depend on them, so a download does without them, and the next asks again."""
    try:
        transfer.download(snapshot, [replies.ORTHOLOGS], "Downloading the definitions of KOs")
    except KeggError as error:
        if isinstance(error, Blocked):
            raise


def _check_no_map_is_lost(old: Snapshot, new: Snapshot) -> None:
    absent = [request for request in building.map_requests(new) if not new.content(request)]
    if lost := [request for request in absent if old.has(request) and old.content(request)]:
        for request in lost:
            new.file(request).unlink()
        raise KeggError(
            f"KEGG no longer answers {some(each.path for each in lost)}, so the old download "
            "stays in use. Refresh again later, or clear the cache to do without these maps."
        )
    building.reference_of(new)  # refuses maps that make no catalogue


def _is_stale(snapshot: Snapshot) -> bool:
    folder = snapshot.folder
    return folder.is_dir() and time.time() - folder.stat().st_mtime > RESUME_REFRESH_SECONDS


def summary() -> str:
    """What is downloaded, in a sentence."""
    snapshot = snapshots.current()
    if not snapshot.has(replies.PATHWAYS):
        held = "The list of organisms only." if snapshot.has(replies.NAMES) else "Nothing."
    else:
        count = len(snapshot.codes())
        held = (
            f"{count:,} organism{'s' * (count != 1)}, on reference maps downloaded on "
            f"{snapshot.date(replies.PATHWAYS)}."
        )
    return held + " A refresh is unfinished." * snapshot.next.folder.is_dir()
