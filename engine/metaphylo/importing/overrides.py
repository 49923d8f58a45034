"""Maps and tables that were given by name, which win over those met among the files."""

from collections.abc import Iterable, Sequence

from metaphylo import jobs
from metaphylo.errors import InputError
from metaphylo.importing import formats, unusable
from metaphylo.importing.formats import ImportOptions, OtherTable, Parsed
from metaphylo.importing.parsing import ParsedInputs
from metaphylo.io.archives import Member
from metaphylo.io.files import File
from metaphylo.sources.reports import Report
from metaphylo.sources.side_tables.completeness_table import Completeness
from metaphylo.sources.side_tables.structure_table import Structures
from metaphylo.sources.side_tables.taxonomy_table import Taxonomy

_TABLES: dict[type[Parsed], tuple[formats.Format, str]] = {
    Taxonomy: (
        formats.descriptions,
        "a table headed 'organism' and 'lineage', 'name' or ranks such as 'genus'",
    ),
    Completeness: (
        formats.descriptions,
        "CheckM's or CheckM2's table, or one headed 'organism' and 'completeness'",
    ),
    Structures: (formats.structures, "a table headed 'compound' and 'smiles'"),
}


def override_table(parsed: ParsedInputs, file: File | None, kind: type[Parsed]) -> None:
    if not file:
        return
    format_, expected = _TABLES[kind]
    given = ParsedInputs(list(format_(file, ImportOptions()) or ()))
    if not given.of(kind):
        raise unusable.unrecognised(file, expected)
    _override(parsed, given.of(kind), parsed.of(kind))
    parsed.items += [
        each
        for each in given.items
        if not isinstance(each, kind | OtherTable) and not parsed.of(type(each))
    ]


def override_maps(parsed: ParsedInputs, maps: Iterable[File | Member]) -> None:
    given = ParsedInputs()
    members = sorted(map(Member.of, maps), key=lambda member: member.name)
    for found in jobs.run(_map, ImportOptions(), members, "Reading maps"):
        given.add(found)
    given.skip(given.maps(reference=False), "not a reference map")
    if given.reports and not given.items:
        raise InputError(
            f"{min(given.reports).file}: not a reference map, whose org is 'ec' or 'ko'"
        )
    _override(parsed, given.items, parsed.maps(reference=True))
    parsed.reports += given.reports


def _map(options: ImportOptions, member: Member) -> list[Parsed]:
    """What an argument names must be readable."""
    if found := formats.kgml_map(file := member.read(), options):
        return list(found)
    if file.in_folder and file.suffix not in unusable.DATA_SUFFIXES:
        return [Report.skipping(file.name, "not a known format")]
    raise unusable.unrecognised(file, "KGML")


def _override(parsed: ParsedInputs, given: Sequence[Parsed], met: Sequence[Parsed]) -> None:
    """Put what an argument gave in place of what was met among the files."""
    if given:
        names = {each.file for each in given}
        parsed.skip(met, f"{given[0].file} is used instead")
        parsed.reports = [report for report in parsed.reports if report.file not in names]
        parsed.items += given
