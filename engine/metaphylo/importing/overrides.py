"""Maps and tables that were given by name, which win over those met among the files."""

from collections.abc import Iterable, Sequence

from metaphylo.errors import InputError
from metaphylo.importing import formats
from metaphylo.importing.formats import Format, ImportOptions, Parsed
from metaphylo.importing.parsing import ParsedInputs
from metaphylo.io.archives import Member
from metaphylo.io.files import File


def _given(files: Iterable[File | Member], format_: Format) -> ParsedInputs:
    """What an argument names must be readable."""
    given = ParsedInputs.in_files(files, [format_], ImportOptions())
    given.require_used([report.file for report in given.reports])
    return given


def _override(parsed: ParsedInputs, given: Sequence[Parsed], met: Sequence[Parsed]) -> None:
    """Put what an argument gave in place of what was met among the files."""
    if given:
        names = {each.file for each in given}
        parsed.skip(met, f"{given[0].file} is used instead")
        parsed.reports = [report for report in parsed.reports if report.file not in names]
        parsed.items += given


def override_table(
    parsed: ParsedInputs, file: File | None, format_: Format, kind: type[Parsed]
) -> None:
    if file:
        given = _given([file], format_)
        _override(parsed, given.of(kind), parsed.of(kind))
        parsed.items += [
            each for each in given.items if not isinstance(each, kind) and not parsed.of(type(each))
        ]


def override_maps(parsed: ParsedInputs, maps: Iterable[File | Member]) -> None:
    given = _given(maps, formats.KGML)
    given.skip(given.maps(reference=False), "not a reference map")
    if given.reports and not given.items:
        raise InputError(
            f"{min(given.reports).file}: not a reference map, whose org is 'ec' or 'ko'"
        )
    _override(parsed, given.items, parsed.maps(reference=True))
    parsed.reports += given.reports
