"""Keeping apart organisms to which different files give one id, and finding them in tables."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import PureWindowsPath
from typing import TypeVar

from metaphylo.io.files import id_from_name

Value = TypeVar("Value")
Aliases = Mapping[str, tuple[str, ...]]
"""For an organism that had to be renamed, what a table may call it instead."""
_DEFAULT_NAMES = {"annotations", "annotation", "out", "output", "result", "results", "user_ko"}
_DEFAULT_NAMES |= {"model", "ko", "prokka", "bakta", "kofam", "emapper", "eggnog"}


def distinct_ids(
    claims: Sequence[tuple[str, str]], taken: Collection[str]
) -> tuple[list[str], Aliases]:
    """An id for each (id, file). One that is claimed twice gets what tells its files apart.

    ``carveme/a.xml`` and ``gapseq/a.xml`` give ``a.carveme`` and ``a.gapseq``. A tool's default
    name says nothing, so ``bin1/annotations.tsv`` gives ``bin1``.
    """
    places: dict[str, list[int]] = {}
    for place, (id_, _) in enumerate(claims):
        places.setdefault(id_, []).append(place)
    ids, used, aliases = [id_ for id_, _ in claims], {*taken, *places}, {}
    for id_, rivals in sorted(places.items()):
        if len(rivals) == 1 and id_ not in taken:
            continue
        number = 1
        for place, mark in zip(rivals, _marks(id_, [claims[p][1] for p in rivals]), strict=True):
            wanted = mark if id_.casefold() in _DEFAULT_NAMES and mark else f"{id_}.{mark or 1}"
            while wanted in used:
                number += 1
                wanted = f"{id_}.{number}"
            used.add(wanted)
            ids[place], aliases[wanted] = wanted, (id_, mark)
    return ids, aliases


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


def rows_for(ids: Collection[str], rows: Mapping[str, Value], aliases: Aliases) -> dict[str, Value]:
    """Each organism's row of a table.

    A row may spell the id in another letter case or as a file name, if no other could be meant.
    """
    matched = {id_: rows[id_] for id_ in ids if id_ in rows}
    loose = _by_loose_spelling(name for name in rows if name not in matched)
    for spelling, alike in _by_loose_spelling(i for i in ids if i not in matched).items():
        if len(alike) == len(loose.get(spelling, ())) == 1:
            matched[alike[0]] = rows[loose[spelling][0]]
    for id_ in ids:
        for alias in () if id_ in matched else aliases.get(id_, ()):
            if len(names := loose.get(_loosely(alias), ())) == 1:
                matched.setdefault(id_, rows[next(iter(names))])
    return matched


def _by_loose_spelling(names: Iterable[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(_loosely(name), []).append(name)
    return groups


def _loosely(name: str) -> str:
    """GTDB prefixes accessions with their database, and NCBI's files end in their content."""
    spelling = id_from_name(name).casefold()
    for affix in "_genomic", "_protein":
        spelling = spelling.removesuffix(affix)
    return spelling[3:] if spelling.startswith(("rs_gcf_", "gb_gca_")) else spelling
