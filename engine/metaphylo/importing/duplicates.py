"""Giving each genome once, though it is in several files."""

from dataclasses import replace
from pathlib import PureWindowsPath

from metaphylo.importing import unusable
from metaphylo.importing.parsing import UNKNOWN, ParsedInputs
from metaphylo.io.files import suffix_of
from metaphylo.sources.annotations.tools import DRAM_SUMMARY
from metaphylo.sources.models import Model
from metaphylo.sources.profiles import IdKind, Profile
from metaphylo.sources.reports import Report


def drop_duplicates(parsed: ParsedInputs) -> None:
    repeated = [each for own in _namesakes(parsed) for each in _repeated(own)]
    parsed.skip(repeated, "another file gives this genome")
    gone = {each.file for each in repeated} - {each.file for each in parsed.genomes}
    parsed.items = [each for each in parsed.items if each.file not in gone]
    parsed.reports = [r for r in parsed.reports if r.file not in gone or r.is_skipped]

    families = {unusable.family(file) for file in {each.file for each in parsed.genomes}}
    drafts = [
        model
        for model in parsed.of(Model)
        for folder, name in [unusable.family(model.file)]
        if name.endswith("-draft") and (folder, name.removesuffix("-draft")) in families
    ]
    parsed.skip(drafts, "the draft of a model that is also here")

    # A shell's * names a tool's other files too.
    companions = {
        report.file
        for report in parsed.reports
        if report.failed and unusable.family(report.file) in families
        if unusable.is_by_product(report.file)
        or (report.format == UNKNOWN and suffix_of(report.file) not in unusable.DATA_SUFFIXES)
    }
    parsed.forget(companions)
    parsed.reports += [Report.skipping(file, "a tool's other output") for file in companions]
    _join_vocabularies(parsed)


def _namesakes(parsed: ParsedInputs) -> list[list[Profile]]:
    by_id: dict[str, list[Profile]] = {}
    for profile in parsed.of(Profile):
        by_id.setdefault(profile.organism, []).append(profile)
    return [own for own in by_id.values() if len(own) > 1]


def _join_vocabularies(parsed: ParsedInputs) -> None:
    """A genome's KOs in one file and its Pfam families in another are one organism."""
    replaced: dict[int, Profile | None] = {}
    joined: dict[tuple[str, str, IdKind], list[str]] = {}
    for group in (group for own in _namesakes(parsed) for group in _of_one_genome(own)):
        main, *rest = sorted(group, key=lambda each: (not each.ids, [*IdKind].index(each.kind)))
        # A file's main list goes before what another file has of that kind by the way.
        lists = {each.kind: each for part in (*rest, main) for each in part.others}
        lists |= {each.kind: each for each in rest}
        replaced[id(main)] = replace(
            main,
            others=tuple(each for kind, each in lists.items() if kind is not main.kind),
            lineage=main.lineage or next((each.lineage for each in rest if each.lineage), ()),
            completeness=next(filter(None, (each.completeness for each in (main, *rest))), None),
        )
        for each in rest:
            replaced[id(each)] = None
            joined.setdefault((each.file, each.format, each.kind), []).append(each.organism)
    parsed.items = [
        new for each in parsed.items if (new := replaced.get(id(each), each)) is not None
    ]
    for (file, format_, kind), ids in joined.items():
        whose = "the genome" if len(ids) == 1 else f"the {len(ids):,} genomes"
        remark = f"added its {kind} to {whose} of the same name in another file"
        parsed.reports.append(Report(file, format_, remark=remark))


def _of_one_genome(namesakes: list[Profile]) -> list[list[Profile]]:
    """Two lists of one kind are two genomes, as bin.1 of two samples is: folders then tell."""

    def differ(group: list[Profile]) -> bool:
        return len({each.kind for each in group}) == len(group) > 1

    if differ(namesakes):
        return [namesakes]
    by_folder: dict[PureWindowsPath, list[Profile]] = {}
    for each in namesakes:
        by_folder.setdefault(PureWindowsPath(each.file).parent, []).append(each)
    return list(filter(differ, by_folder.values()))


def _repeated(namesakes: list[Profile]) -> list[Profile]:
    """Those that add nothing to a fuller one."""
    kept: dict[str, list[Profile]] = {}
    has_dram = any(p.tool == "DRAM" and p.format != DRAM_SUMMARY for p in namesakes)
    repeated = []
    for each in sorted(namesakes, key=lambda p: (-len(p.ids), -len(p.genes), p.file)):
        beside = kept.setdefault(str(PureWindowsPath(each.file).parent), [])
        if (has_dram and each.format == DRAM_SUMMARY) or any(
            set(each.ids) <= set(other.ids) and (each.tool == other.tool or not each.genes)
            for other in beside[:10]
            if other.kind is each.kind
        ):
            repeated.append(each)
        else:
            beside.append(each)
    return repeated
