"""The dataset file: a zip of JSON and packed bits. docs/data/formats.md describes it."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np

from metaphylo.errors import InputError
from metaphylo.model.archive import Archive
from metaphylo.model.catalogue import Catalogue, Step
from metaphylo.model.dataset import Dataset, Organism, Source
from metaphylo.model.structures import FINGERPRINT_BITS
from metaphylo.store import write_atomically

ARCHIVE = Archive("metaphylo dataset", 1, "'metaphylo import' makes datasets")
SUFFIX = ".metaphylo"
MAX_UNPACKED_BYTES = 1 << 30


@dataclass
class _StoredSource:
    name: str
    reportable: list[str]
    steps: list[int]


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
        return _assemble(contents, member("steps.bits"), member("fingerprints.bits"), likely)


def to_bytes(dataset: Dataset) -> bytes:
    """Equal datasets give equal bytes."""
    catalogue = dataset.catalogue
    compounds = catalogue.all_compounds
    reactions = catalogue.reactions.position
    fingerprinted = sorted(compounds & catalogue.fingerprints.keys())
    contents = _Contents(
        catalogue.steps,
        dict(catalogue.pathway_names),
        {id_: name for id_, name in catalogue.reaction_names.items() if id_ in reactions},
        {id_: name for id_, name in catalogue.compound_names.items() if id_ in compounds},
        fingerprinted,
        dataset.organisms,
        [
            _StoredSource(
                name, sorted(source.reportable), sorted(catalogue.position[s] for s in source.steps)
            )
            for name, source in sorted(dataset.sources.items())
        ],
        dict(dataset.provenance),
        dataset.reference,
    )
    members = {
        "contents.json": msgspec.json.encode(contents, order="deterministic"),
        "steps.bits": dataset.bits.tobytes(),
        "fingerprints.bits": b"".join(catalogue.fingerprints[c] for c in fingerprinted),
    }
    return ARCHIVE.pack(members)


def _assemble(
    contents: _Contents, step_bits: bytes, fingerprint_bits: bytes, likely: Catalogue | None
) -> Dataset:
    prints = np.frombuffer(fingerprint_bits, np.uint8)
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
            each.name, frozenset(each.reportable), frozenset(steps[row] for row in each.steps)
        )
        for each in contents.sources
    }
    if (
        any(a >= b for a, b in pairwise(steps))
        or any(a.id >= b.id for a, b in pairwise(organisms))
        or any(organism.source not in sources for organism in organisms)
    ):
        raise ValueError("inconsistent contents")
    bits = np.frombuffer(step_bits, np.uint8).reshape(len(steps), (len(organisms) + 7) // 8)
    return Dataset(catalogue, organisms, bits, sources, contents.provenance, contents.reference)
