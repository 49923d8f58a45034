"""The dataset file: a zip of JSON and packed bits. docs/data/formats.md describes it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np

from metaphylo.errors import InputError
from metaphylo.model.archive import Archive
from metaphylo.model.arrays import Bits
from metaphylo.model.catalogue import Catalogue, Step
from metaphylo.model.copies import Copies
from metaphylo.model.dataset import Dataset, Organism, Source
from metaphylo.model.families import VOCABULARIES, Families
from metaphylo.model.genes import GeneRecords
from metaphylo.model.homologs import Homologs, HomologTables
from metaphylo.model.own_functions import OwnFunction
from metaphylo.model.structures import FINGERPRINT_BITS
from metaphylo.store import content_key, write_atomically

ARCHIVE = Archive("metaphylo dataset", 3, "'metaphylo import' makes datasets")
SUFFIX = ".metaphylo"
MAX_UNPACKED_BYTES = 8 << 30
_ROOM_FOR_THE_ZIP = 1 << 22


@dataclass
class _StoredSource:
    name: str
    reportable: list[str]
    steps: list[int]
    biased: list[str] | None = None


@dataclass
class _StoredFamilies:
    ids: tuple[str, ...]
    listed: list[int]
    """The rows of the organisms that were annotated."""
    # Format 2 ends here.
    counted: list[int] = field(default_factory=list)
    copy_starts: list[int] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)


@dataclass
class _Contents:
    steps: tuple[Step, ...]
    pathway_names: dict[str, str]
    reaction_names: dict[str, str]
    compound_names: dict[str, str]
    fingerprinted: list[str]
    organisms: tuple[Organism, ...]
    sources: list[_StoredSource]
    provenance: dict[str, str]
    reference: str | None
    # Format 1 ends here.
    id_lists: dict[str, _StoredFamilies] = field(default_factory=dict)
    gene_starts: list[int] = field(default_factory=list)
    metadata: list[tuple[str, dict[str, str]]] = field(default_factory=list)
    # Format 2 ends here.
    homologs: tuple[Homologs, ...] = ()
    functions: tuple[OwnFunction, ...] = ()


def save(dataset: Dataset, path: Path) -> None:
    write_atomically(path, to_bytes(dataset))


def load(path: Path) -> Dataset:
    try:
        if path.stat().st_size > MAX_UNPACKED_BYTES:
            raise InputError(f"{path}: larger than {MAX_UNPACKED_BYTES >> 20:,} MB")
        return from_bytes(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror})") from error


def from_bytes(
    content: bytes,
    name: str,
    max_unpacked_bytes: int = MAX_UNPACKED_BYTES,
    likely: Catalogue | None = None,
) -> Dataset:
    """``name`` stands for the file in messages. A catalogue equal to ``likely`` is shared."""
    with ARCHIVE.opened(content, name, max_unpacked_bytes) as member:
        contents = msgspec.json.decode(member("contents.json"), type=_Contents)
        return _assemble(contents, member, likely)


def to_bytes(dataset: Dataset) -> bytes:
    """Equal datasets give equal bytes. Refuses a dataset that `load` would refuse."""
    catalogue = dataset.catalogue
    compounds = catalogue.all_compounds
    reactions = catalogue.reactions.position
    fingerprinted = sorted(compounds & catalogue.fingerprints.keys())
    families = {name: each for name, each in dataset.families.items() if each.annotated.any()}
    contents = _Contents(
        catalogue.steps,
        dict(catalogue.pathway_names),
        {id_: name for id_, name in catalogue.reaction_names.items() if id_ in reactions},
        {id_: name for id_, name in catalogue.compound_names.items() if id_ in compounds},
        fingerprinted,
        dataset.organisms,
        [
            _StoredSource(
                name,
                sorted(source.reportable),
                sorted(catalogue.position[step] for step in source.steps),
                None if source.biased is None else sorted(source.biased),
            )
            for name, source in sorted(dataset.sources.items())
        ],
        dict(dataset.provenance),
        dataset.reference,
        {name: _stored(each) for name, each in families.items()},
        dataset.genes.starts.tolist() if len(dataset.genes.data) else [],
        list(dataset.metadata_of(dataset.ids).items()),
        dataset.homologs.tables if dataset.homologs else (),
        dataset.functions,
    )
    members: dict[str, bytes | memoryview] = {
        "contents.json": msgspec.json.encode(contents, order="deterministic"),
        "steps.bits": dataset.bits.tobytes(),
        "fingerprints.bits": b"".join(catalogue.fingerprints[c] for c in fingerprinted),
        "genes.z": dataset.genes.data.data,
    }
    for name, each in families.items():
        members[f"{name}.bits"] = each.bits.tobytes()
        if len(each.copies.numbers):
            members[f"{name}.repeated"] = each.copies.families.astype("<i4").tobytes()
            members[f"{name}.copies"] = each.copies.numbers.astype("<u2").tobytes()
    if (size := sum(map(len, members.values()))) > MAX_UNPACKED_BYTES - _ROOM_FOR_THE_ZIP:
        raise InputError(
            f"The dataset takes {size >> 20:,} MB, and a dataset file holds at most "
            f"{MAX_UNPACKED_BYTES >> 20:,} MB. Import fewer genomes, or lists without gene names"
        )
    return ARCHIVE.pack(members)


def _assemble(
    contents: _Contents, member: Callable[[str], bytes], likely: Catalogue | None
) -> Dataset:
    prints = np.frombuffer(member("fingerprints.bits"), np.uint8)
    prints = prints.reshape(len(contents.fingerprinted), FINGERPRINT_BITS // 8)
    catalogue = Catalogue(
        contents.steps,
        contents.pathway_names,
        contents.reaction_names,
        contents.compound_names,
        dict(zip(contents.fingerprinted, map(bytes, prints), strict=True)),
    )
    if likely and catalogue.has_content_of(likely):
        catalogue = likely
    steps, organisms = catalogue.steps, contents.organisms
    sources = {
        each.name: Source(
            each.name,
            frozenset(each.reportable),
            frozenset(steps[row] for row in each.steps),
            None if each.biased is None else frozenset(each.biased),
        )
        for each in contents.sources
    }
    if (
        any(a >= b for a, b in pairwise(steps))
        or any(a.id >= b.id for a, b in pairwise(organisms))
        or any(organism.source not in sources for organism in organisms)
    ):
        raise ValueError("inconsistent contents")
    return Dataset(
        catalogue,
        organisms,
        _bits(member("steps.bits"), len(steps), len(organisms)),
        sources,
        contents.provenance,
        contents.reference,
        {name: _families(name, contents, member) for name in VOCABULARIES},
        _genes(contents, member),
        dict(contents.metadata),
        # A digest keys results that all visitors share, so it is never taken on trust.
        HomologTables.of(replace(t, digest=content_key(t.hits)) for t in contents.homologs),
        contents.functions,
    )


def _bits(content: bytes, rows: int, organisms: int) -> Bits:
    return np.frombuffer(content, np.uint8).reshape(rows, (organisms + 7) // 8)


def _stored(families: Families) -> _StoredFamilies:
    return _StoredFamilies(
        families.ids,
        np.flatnonzero(families.annotated).tolist(),
        np.flatnonzero(families.counted).tolist(),
        families.copies.starts.tolist() if len(families.copies.numbers) else [],
        dict(families.names),
    )


def _families(name: str, contents: _Contents, member: Callable[[str], bytes]) -> Families:
    count = len(contents.organisms)
    if (stored := contents.id_lists.get(name)) is None:
        return Families.none(count)
    annotated, counted = np.zeros((2, count), bool)
    annotated[stored.listed] = counted[stored.counted] = True
    copies = Copies.none(count)
    if starts := stored.copy_starts:
        rows = np.frombuffer(member(f"{name}.repeated"), "<i4")
        numbers = np.frombuffer(member(f"{name}.copies"), "<u2")
        if (
            starts != sorted(starts)
            or (len(starts), starts[0], starts[-1]) != (count + 1, 0, len(rows))
            or len(numbers) != len(rows)
            or not 0 <= rows.min() <= rows.max() < len(stored.ids)
        ):
            raise ValueError("inconsistent copy numbers")
        copies = Copies(np.array(starts, np.int64), rows, numbers)
    bits = _bits(member(f"{name}.bits"), len(stored.ids), count)
    return Families(stored.ids, bits, annotated, counted, copies, stored.names)


def _genes(contents: _Contents, member: Callable[[str], bytes]) -> GeneRecords:
    if not contents.gene_starts:
        return GeneRecords.none(len(contents.organisms))
    data = np.frombuffer(member("genes.z"), np.uint8)
    starts = contents.gene_starts
    if starts != sorted(starts) or (starts[0], starts[-1]) != (0, len(data)):
        raise ValueError("inconsistent genes")
    return GeneRecords(data, np.array(starts, np.int64))
