"""Ids for organisms whose files have a tool's default name, or give one id twice."""

import re
from collections.abc import Collection, Sequence
from pathlib import PureWindowsPath

from metaphylo.io.files import id_from_name
from metaphylo.sources.side_tables.descriptions import Aliases

_NEVER_A_GENOME = re.compile(r"prokka_\d{8}|genomic", re.IGNORECASE)
_DEFAULT = re.compile(
    rf"{_NEVER_A_GENOME.pattern}|annotations?|out(put)?|results?|user_ko|model|ko|functions"
    r"|(prokka|bakta|kofam|emapper|eggnog|dram)([_-](out(put)?|results?))?",
    re.IGNORECASE,
)


def is_default(name: str) -> bool:
    """Whether tools give this name to their output, whatever the genome."""
    return bool(_DEFAULT.fullmatch(name))


def distinct_ids(
    claims: Sequence[tuple[str, str]], taken: Collection[str]
) -> tuple[list[str], Aliases]:
    """An id for each (id, file). One that is claimed twice gets what tells its files apart.

    ``carveme/a.xml`` and ``gapseq/a.xml`` give ``a.carveme`` and ``a.gapseq``.
    """
    ids = _by_folder(claims)
    places: dict[str, list[int]] = {}
    for place, id_ in enumerate(ids):
        places.setdefault(id_, []).append(place)
    used, aliases = {*taken, *places}, {}
    for id_, rivals in sorted(places.items()):
        if len(rivals) == 1 and id_ not in taken:
            continue
        number = 1
        for place, mark in zip(rivals, _marks(id_, [claims[p][1] for p in rivals]), strict=True):
            wanted = mark if is_default(id_) and mark else f"{id_}.{mark or 1}"
            while wanted in used:
                number += 1
                wanted = f"{id_}.{number}"
            used.add(wanted)
            ids[place], aliases[wanted] = wanted, (id_, mark)
    return ids, aliases


def _by_folder(claims: Sequence[tuple[str, str]]) -> list[str]:
    """A tool's default name says nothing, so ``bin1/prokka/PROKKA_01042027.tsv`` gives ``bin1``."""
    folders = {
        place: next((p for p in PureWindowsPath(file).parent.parts[::-1] if not is_default(p)), "")
        for place, (id_, file) in enumerate(claims)
        if is_default(id_) and id_ == id_from_name(file)
    }
    ids = [id_ for id_, _ in claims]
    if len(set(folders.values())) == len(folders):
        for place, folder in folders.items():
            if folder.strip("\\.") and (len(folders) > 1 or _NEVER_A_GENOME.fullmatch(ids[place])):
                ids[place] = folder.removesuffix(".zip")
    return ids


def _marks(id_: str, files: Sequence[str]) -> list[str]:
    """The last part of the paths that differs in all of them, else the last that differs at all."""
    paths = [PureWindowsPath(file) for file in files]
    stems = [id_from_name(path.name) for path in paths]
    levels = [[stem if stem != id_ else "" for stem in stems]]
    for depth in range(2, 1 + max(len(path.parts) for path in paths)):
        levels.append(
            [p.parts[-depth].strip("\\.") if depth <= len(p.parts) else "" for p in paths]
        )
    levels.append([path.name.removeprefix(f"{id_}.") for path in paths])
    return max(levels, key=lambda marks: len(set(marks)))
