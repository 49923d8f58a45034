"""Giving each genome once, though its tool wrote it into several files."""

from pathlib import PureWindowsPath

from metaphylo.importing import unusable
from metaphylo.importing.parsing import UNKNOWN, ParsedInputs
from metaphylo.io.files import suffix_of
from metaphylo.sources.annotations import count_table
from metaphylo.sources.models import Model
from metaphylo.sources.profiles import Profile
from metaphylo.sources.reports import Report


def drop_duplicates(parsed: ParsedInputs) -> None:
    namesakes: dict[str, list[Profile]] = {}
    for profile in parsed.of(Profile):
        namesakes.setdefault(profile.organism, []).append(profile)
    repeated = [each for own in namesakes.values() if len(own) > 1 for each in _repeated(own)]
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


def _repeated(namesakes: list[Profile]) -> list[Profile]:
    """Those that add nothing to a fuller one."""
    kept: dict[str, list[Profile]] = {}
    has_dram = any(p.tool == "DRAM" and p.format != count_table.DRAM_SUMMARY for p in namesakes)
    repeated = []
    for each in sorted(namesakes, key=lambda p: (-len(p.ids), -len(p.genes), p.file)):
        beside = kept.setdefault(str(PureWindowsPath(each.file).parent), [])
        if (has_dram and each.format == count_table.DRAM_SUMMARY) or any(
            set(each.ids) <= set(other.ids) and (each.tool == other.tool or not each.genes)
            for other in beside[:10]
        ):
            repeated.append(each)
        else:
            beside.append(each)
    return repeated
