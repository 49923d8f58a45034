"""Reading many files, so that a bad one costs only itself."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import PureWindowsPath
from typing import TypeVar

from metaphylo import jobs
from metaphylo.errors import InputError, some
from metaphylo.importing import formats, unusable
from metaphylo.importing.formats import UNCLEAR, ImportOptions, Named, OtherTable, Parsed
from metaphylo.importing.naming import is_default
from metaphylo.io.archives import Member, TooMuch
from metaphylo.io.files import File, id_from_name, suffix_of
from metaphylo.io.tables import Table
from metaphylo.model.matching.spellings import stem
from metaphylo.sources.annotations import own_ids
from metaphylo.sources.annotations.genomes import NoIds
from metaphylo.sources.annotations.roles import Preview, UnclearColumns
from metaphylo.sources.kgml import PathwayMap
from metaphylo.sources.models import Model
from metaphylo.sources.profiles import Profile
from metaphylo.sources.reports import Report
from metaphylo.sources.side_tables.structure_table import Structures

Kind = TypeVar("Kind", bound=Parsed)
UNKNOWN = "unknown"
"""The format of a file that no reader took."""
_NO_DESCRIPTION = (
    "not a tree, a table of homologs, or a table with a row for each of these organisms. Genomes "
    "and networks are added on Data, under Your files"
)
_TURNS = {".xlsx": 1, ".rtab": 1, ".gff": 2, ".gff3": 2} | dict.fromkeys(
    (".gbk", ".gbff", ".gbf", ".gb"), 3
)
"""Tools write one annotation in several formats. The slower wait, and may not be needed."""


@dataclass
class ParsedInputs:
    """What the files hold, in the order of their names."""

    items: list[Parsed] = field(default_factory=list)
    reports: list[Report] = field(default_factory=list)

    @classmethod
    def in_files(cls, files: Iterable[File | Member], options: ImportOptions) -> "ParsedInputs":
        """A file's content is dropped as soon as it has been read."""
        parsed = cls()
        members = sorted(map(Member.of, files), key=lambda member: (_turn(member), member.name))
        for _, waiting in groupby(members, _turn):
            is_needless = parsed._needless()
            needed = []
            for member in waiting:
                if reason := is_needless(member):
                    parsed.reports.append(Report.skipping(member.name, reason))
                else:
                    needed.append(member)
            for found in jobs.run(_read, options, needed, "Reading files"):
                parsed.add(found)
        parsed.items.sort(key=lambda each: each.file)
        return parsed

    def add(self, found: Iterable[Parsed]) -> None:
        for each in found:
            if isinstance(each, Report):
                self.reports.append(each)
            else:
                self.items.append(each)

    def of(self, kind: type[Kind]) -> list[Kind]:
        return [each for each in self.items if isinstance(each, kind)]

    @property
    def genomes(self) -> list[Profile | Model]:
        return [each for each in self.items if isinstance(each, Profile | Model)]

    def maps(self, reference: bool) -> list[PathwayMap]:
        return [each for each in self.of(PathwayMap) if each.is_reference == reference]

    def keep_only_descriptions(self, files: Iterable[Member]) -> None:
        """What seems to be an organism, or nothing known, can then only be metadata."""
        organisms = {e.file for e in self.items if isinstance(e, Named | PathwayMap | Structures)}
        unknown = {each.file for each in self.reports if each.format in (UNKNOWN, UNCLEAR)}
        self.forget(organisms | unknown)
        for member in (each for each in files if each.name in organisms | unknown):
            self.items.append(OtherTable(member.name, member.read()))
            self.reports.append(Report(member.name, problem=_NO_DESCRIPTION, failed=True))

    def require_used(self, files: Collection[str]) -> None:
        for report in self.reports:
            if report.failed and report.file in files:
                raise InputError(str(report))

    def skip(self, unwanted: Sequence[Parsed], reason: str) -> None:
        places = set(map(id, unwanted))
        self.items = [each for each in self.items if id(each) not in places]
        self.reports += [Report.skipping(file, reason) for file in {e.file for e in unwanted}]

    def forget(self, files: Collection[str]) -> None:
        """All that these files gave, as they have proved to be something else."""
        self.items = [each for each in self.items if each.file not in files]
        self.reports = [each for each in self.reports if each.file not in files]

    def drop_parts(self) -> None:
        """A pipeline may give each genome a file or a folder, and then join them in one table."""
        profiles = self.of(Profile)
        sizes = Counter(each.file for each in profiles)
        joined = {each.organism: each for each in profiles if sizes[each.file] > 1}
        parts = [
            each
            for each in profiles
            if joined and sizes[each.file] == 1
            for name in {each.organism, *PureWindowsPath(each.file).parent.parts} & joined.keys()
            if set(each.ids) == set(joined[name].ids)
        ]
        # Only a genome's own file can name its genes, so it stays where it has the same id.
        fuller = [each for each in parts if each.genes and each.organism in joined]
        if len(fuller) == len(joined) and not any(each.genes for each in joined.values()):
            parts = list(joined.values())
        gone = {each.file for each in parts}
        self.forget(gone)
        self.reports += [Report.skipping(file, "another file gives this genome") for file in gone]

    def _needless(self) -> Callable[[Member], str]:
        families = {unusable.family(file) for file in {each.file for each in self.genomes}}
        stems = {stem(each.organism) for each in self.genomes if not is_default(each.organism)}

        def reason(member: Member) -> str:
            if member.in_folder and unusable.is_by_product(member.name):
                return "a tool's other output"
            is_known = member.in_folder and stems and stem(id_from_name(member.name)) in stems
            if families and (is_known or unusable.family(member.name) in families):
                return "another file gives this genome"
            return ""

        return reason


def _turn(member: Member) -> int:
    return _TURNS.get(suffix_of(member.name), 0)


def _read(options: ImportOptions, member: Member) -> list[Parsed]:
    try:
        file = member.read()
        found = _parsed(file, options)
    except TooMuch:
        raise
    except UnclearColumns as unclear:
        return [unclear.preview, Report.of_error(member.name, unclear, UNCLEAR)]
    except NoIds as error:
        if member.in_folder and _turn(member) > 1:
            return [Report.skipping(member.name, "no gene has a KO or an EC number")]
        return [Report.of_error(member.name, error, UNKNOWN * (_turn(member) > 1))]
    except InputError as error:
        return [Report.of_error(member.name, error)]
    file.samples.clear()
    if file.unread_sheets:
        problem = f"only its largest sheet was read, not {some(file.unread_sheets)}"
        found.append(Report(file.name, problem=problem))
    return found


def _parsed(file: File, options: ImportOptions) -> list[Parsed]:
    if refusal := unusable.other_use(file):
        report = Report.of_error(file.name, refusal, UNKNOWN)
        return [Report.skipping(file.name, report.problem) if file.in_folder else report]
    if (most := options.max_lines) and max(map(file.content.count, b"\n\r")) > most:
        too_long = file.error(f"has more than {most:,} lines, this server's limit")
        return [OtherTable(file.name, file), Report.of_error(file.name, too_long)]
    if not unusable.is_archive(file) and (found := formats.reading(file, options)) is not None:
        return list(found)
    failure = Report.of_error(file.name, unusable.unrecognised(file), UNKNOWN)
    table = None if unusable.is_archive(file) else Table.of(file)
    is_table = table and table.separator != " " and sum(len(r.cells) > 1 for r in table.body) > 1
    if file.in_folder and failure.problem.startswith("line 1: not recognised") and is_table:
        failure = Report.skipping(file.name, "a table without gene families or your organisms")
    elif file.in_folder and file.suffix not in unusable.DATA_SUFFIXES and not is_table:
        failure = Report.skipping(file.name, "not a known format")
    elif table and is_table:  # so that the user can say what its columns are
        return [OtherTable(file.name, file), Preview.of(own_ids.headed(table), {}, {}), failure]
    return [OtherTable(file.name, file), failure] if table else [failure]
