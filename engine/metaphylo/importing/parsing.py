"""Reading many files, so that a bad one costs only itself."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from metaphylo import jobs
from metaphylo.errors import InputError
from metaphylo.importing import formats
from metaphylo.importing.formats import Format, ImportOptions, Parsed
from metaphylo.io.archives import Member, TooMuch
from metaphylo.io.files import File
from metaphylo.sources.kgml import PathwayMap
from metaphylo.sources.reports import Report

Kind = TypeVar("Kind", bound=Parsed)


@dataclass
class ParsedInputs:
    """What the files hold, in the order of their names."""

    items: list[Parsed] = field(default_factory=list)
    reports: list[Report] = field(default_factory=list)
    doubtful: set[str] = field(default_factory=set)
    """Files that lay in a folder and passed for networks, as many tables do."""

    @classmethod
    def in_files(
        cls, files: Iterable[File | Member], allowed: Sequence[Format], options: ImportOptions
    ) -> "ParsedInputs":
        """A file's content is dropped as soon as it has been read."""
        members = sorted(map(Member.of, files), key=lambda member: member.name)
        parsed = cls()
        results = jobs.run(_read, (allowed, options), members, "Reading files")
        for member, (result, doubtful) in zip(members, results, strict=True):
            if doubtful:
                parsed.doubtful.add(member.name)
            if isinstance(result, Report):
                parsed.reports.append(result)
            else:
                parsed.items += result
        return parsed

    def of(self, kind: type[Kind]) -> list[Kind]:
        return [each for each in self.items if isinstance(each, kind)]

    def maps(self, reference: bool) -> list[PathwayMap]:
        return [each for each in self.of(PathwayMap) if each.is_reference == reference]

    def require_used(self, files: Sequence[str]) -> None:
        for report in self.reports:
            if report.failed and report.file in files:
                raise InputError(str(report))

    def skip(self, unwanted: Sequence[Parsed], reason: str) -> None:
        places = set(map(id, unwanted))
        self.items = [each for each in self.items if id(each) not in places]
        files = {each.file for each in unwanted}
        self.reports += [Report(file, problem=f"skipped: {reason}") for file in files]

    def skip_doubtful(self) -> None:
        self.items = [each for each in self.items if each.file not in self.doubtful]
        self.reports = [each for each in self.reports if each.file not in self.doubtful]
        problem = "skipped: no annotation or model; if it is a network, give it by its name"
        self.reports += [Report(file, problem=problem) for file in self.doubtful]


def _read(
    how: tuple[Sequence[Format], ImportOptions], member: Member
) -> tuple[list[Parsed] | Report, bool]:
    allowed, options = how
    doubtful = False
    try:
        file = member.read()
        if format_ := formats.format_of(file, allowed):
            if (most := options.max_lines) and max(map(file.content.count, b"\n\r")) > most:
                raise file.error(f"has more than {most:,} lines, this server's limit")
            doubtful = file.in_folder and format_ is formats.NETWORK
            return list(format_.read(file, options)), doubtful
    except TooMuch:
        raise
    except InputError as error:
        return Report.of_error(member.name, error), doubtful
    return Report(member.name, problem="skipped: not a known format"), False
