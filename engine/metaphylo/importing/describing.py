"""Giving the organisms what the side tables and the tree say of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from metaphylo.errors import InputError, some
from metaphylo.importing.formats import OtherTable, TreeFile
from metaphylo.importing.parsing import ParsedInputs
from metaphylo.io.files import File, file_name
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.model.matching import Matcher, Renames
from metaphylo.sources.annotations.features import Origin
from metaphylo.sources.networks import Network
from metaphylo.sources.profiles import Profile
from metaphylo.sources.reports import Report
from metaphylo.sources.side_tables import completeness_table, metadata, taxonomy_table
from metaphylo.sources.side_tables.completeness_table import Completeness
from metaphylo.sources.side_tables.descriptions import Aliases
from metaphylo.sources.side_tables.homologs import read_homologs
from metaphylo.sources.side_tables.own_homologs import with_homologs
from metaphylo.sources.side_tables.taxonomy_table import Taxonomy
from metaphylo.trees.formats.matching import with_tree

METADATA = "metadata"


@dataclass(frozen=True)
class Describer:
    parsed: ParsedInputs
    table: File | None
    """Metadata that was given by name."""
    renames: Renames
    imported: Dataset
    """Before any organism was left out: their rows and tips are not unknown."""

    def with_lineages_and_completeness(self, aliases: Aliases) -> Dataset:
        dataset, parsed = self._with_origins(), self.parsed
        names, shares = parsed.of(Taxonomy), parsed.of(Completeness)
        if names or shares:
            # The metadata may hold the names by which the other tables call the organisms.
            matcher = self._matcher(self._with_metadata(dataset)[0])
            organisms, first = taxonomy_table.describe(dataset.organisms, names, matcher, aliases)
            organisms, second = completeness_table.describe(organisms, shares, matcher, aliases)
            parsed.reports += first + second
            dataset = replace(dataset, organisms=organisms)
        if names or any(each.lineage for each in parsed.of(Profile)):
            origin = {taxonomy_table.LINEAGES: taxonomy_table.origin(dataset.organisms, names)}
            dataset = replace(dataset, provenance={**dataset.provenance, **origin})
        return dataset

    def with_metadata(self, dataset: Dataset) -> Dataset:
        dataset, reports = self._with_metadata(dataset)
        files = {report.file for report in reports if report.unit}
        self.parsed.reports = [
            report
            for report in self.parsed.reports
            if report.file not in files or not (report.failed or report.is_skipped)
        ] + reports
        return dataset

    def with_reference(self, dataset: Dataset, given: File | None) -> Dataset:
        """The reference is the given tree, else the only one that was named among the files.

        A tree that merely lay in a folder is not taken: it may be an earlier result, which would
        then be scored against itself.
        """
        trees = [each.source for each in self.parsed.of(TreeFile)]
        named = [tree for tree in trees if not tree.in_folder]
        chosen = given or (named[0] if len(named) == 1 else None)
        self.parsed.reports += [
            Report.skipping(tree.name, "a reference tree must be given alone, by its name")
            for tree in trees
            if not chosen or tree.name != chosen.name
        ]
        if chosen:
            try:
                dataset, matches = with_tree(dataset, chosen, self._matcher(dataset))
                own = self._own(dataset)
                report = Report.of_matches(chosen.name, "reference tree", matches, "tips", own)
            except InputError as error:
                if given:
                    raise
                report = Report.of_error(chosen.name, error)
            self.parsed.reports.append(report)
        return dataset

    def with_homologs(self, dataset: Dataset, met: Sequence[File], given: File | None) -> Dataset:
        """Where two tables pair the same networks, the given one wins, else the first."""
        used: dict[str, Report] = {}
        for file in [*met[::-1], *filter(None, [given])]:
            try:
                dataset, remark = with_homologs(dataset, read_homologs(file))
                used[file.name] = Report(file.name, "homologs", remark=remark)
            except InputError as error:
                if file is given:
                    raise
                problem = str(error).removeprefix(f"{file_name(file.name)}: ")
                self.parsed.reports.append(Report.of_error(file.name, InputError(problem)))
        kept = {table.name for table in dataset.homologs.tables} if dataset.homologs else set()
        self.parsed.reports += [
            report
            if file_name(name) in kept
            else Report.skipping(name, "another table of homologs pairs these networks")
            for name, report in used.items()
        ]
        return dataset

    def _with_origins(self) -> Dataset:
        """A GenBank file names its organism."""
        origins = {each.file: each for each in self.parsed.of(Origin)}
        stated = {p.organism: origins[p.file] for p in self.parsed.of(Profile) if p.file in origins}
        organisms = (
            replace(o, name=stated[o.id].name, lineage=stated[o.id].lineage)
            if o.id in stated
            else o
            for o in self.imported.organisms
        )
        return replace(self.imported, organisms=tuple(organisms)) if stated else self.imported

    def _with_metadata(self, dataset: Dataset) -> tuple[Dataset, list[Report]]:
        matcher, reports = self._matcher(dataset), []
        networks = {each.file for each in self.parsed.of(Network)}
        given = [OtherTable(self.table.name, self.table)] if self.table else []
        met = [
            each
            for each in self.parsed.of(OtherTable)
            if each.file not in networks and all(each.file != other.file for other in given)
            if metadata.lists_organisms(each.source, matcher)
        ]
        for each in met + given:
            try:
                described, matches = metadata.with_table(dataset, each.source, matcher, each.used)
            except InputError:
                if each in given:
                    raise
                continue  # it keeps the report that it has
            titles = [t for t, own in described.metadata.items() if dataset.metadata.get(t) != own]
            remark = f"metadata with the columns {some(titles, 10)}"
            reports.append(Report(each.file, METADATA, remark=remark))
            if not each.used:  # else its rows have been counted
                own = self._own(dataset)
                reports.append(Report.of_matches(each.file, METADATA, matches, "rows", own))
            dataset = described
        return dataset, reports

    def _own(self, dataset: Dataset) -> list[str]:
        return [id_ for id_ in self.imported.ids if id_ in dataset.position]

    def _matcher(self, dataset: Dataset) -> Matcher:
        left_out = [each for each in self.imported.organisms if each.id not in dataset.position]
        organisms: Sequence[Organism] = [*dataset.organisms, *left_out]
        return Matcher(organisms, self.imported.ids, dataset.metadata, self.renames)
