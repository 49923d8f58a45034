"""What an import tells the user about each file and organism."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from metaphylo.errors import InputError, some
from metaphylo.model.matching import Matches

_SKIPPED = "skipped: "


@dataclass(frozen=True, order=True)
class Report:
    """What one file, or one organism of it, gave. As text, it is one line."""

    file: str
    format: str = ""
    organism: str = ""
    read: int = 0
    unit: str = ""
    """What `read` and `mapped` count, such as "EC numbers"."""
    mapped: int = 0
    unmapped: tuple[str, ...] = ()
    problem: str = ""
    """Something that the user should hear of, though the import went on."""
    failed: bool = False
    """Whether the problem cost the whole file."""
    contents: str = ""
    """What else was counted, such as "52 genes, 59 KOs"."""
    remark: str = ""
    """How the file was understood, where that was not plain."""

    @classmethod
    def of_error(cls, file: str, error: InputError, format_: str = "") -> "Report":
        return cls(file, format_, problem=str(error).removeprefix(file).lstrip(":, "), failed=True)

    @classmethod
    def skipping(cls, file: str, reason: str) -> "Report":
        return cls(file, problem=f"{_SKIPPED}{reason}")

    @classmethod
    def of_matches(
        cls, file: str, format_: str, matches: Matches, unit: str, expected: Collection[str] = ()
    ) -> "Report":
        """On a table or a tree, whose ``unit`` is rows or tips."""
        problem = ". It ".join(matches.warnings(unit, expected))
        remark = ". ".join(matches.notes(unit))
        used, read = len(matches.ids), len(matches.ids) + len(matches.unmatched)
        return cls(file, format_, "", read, unit, used, problem=problem, remark=remark)

    @property
    def is_skipped(self) -> bool:
        return self.problem.startswith(_SKIPPED)

    def __str__(self) -> str:
        subject = f"{self.file}: {self.organism}" if self.organism else self.file
        if self.problem:
            return f"{subject}{',' if self.problem.startswith('line ') else ':'} {self.problem}"
        if self.remark:
            return f"{subject}: {self.remark}"
        contents = f"{self.contents}; " if self.contents else ""
        share = f"{self.mapped:,} of {self.read:,} {self.unit}"
        if self.unit in ("KOs", "EC numbers"):  # the others are kept too, for modules and tables
            return f"{subject}: {contents}{share} name a reaction"
        rest = f"; not {some(self.unmapped, 3)}" if self.unmapped else ""
        return f"{subject}: {contents}used {share}{rest}"


def summarised(reports: Iterable[Report]) -> list[str]:
    """A line for each, but one for all the files of which the same is said."""
    alike: dict[object, list[Report]] = {}
    for each in reports:
        key = each if each.organism else each.problem or each.remark
        alike.setdefault(key, []).append(each)
    return [
        str(replace(own[0], file=some(files, 50 if own[0].failed else 3)))
        for own in alike.values()
        for files in [dict.fromkeys(each.file for each in own)]
    ]
