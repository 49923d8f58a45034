"""Giving the organisms what the side tables and the tree say of them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from metaphylo.errors import InputError, some
from metaphylo.importing import formats
from metaphylo.importing.formats import ImportOptions, Named, OtherTable, TreeFile
from metaphylo.importing.parsing import ParsedInputs
from metaphylo.io.files import File, file_name
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.model.matching import Matcher, Renames
from metaphylo.sources import atlas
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
from metaphylo.trees.formats.matching import gained_tips, rematched, with_tree

METADATA, TREE = "metadata", "reference tree"


@dataclass(frozen=True)
class Describer:
    parsed: ParsedInputs
    table: File | None
    """Metadata that was given by name."""
    renames: Renames
    imported: Dataset
    """Before any organism was left out: their rows and tips are not unknown."""
    expected: Sequence[str]
    """The ids that should have a row and a tip, and that win where a name fits several."""

    def with_lineages_and_completeness(self, aliases: Aliases) -> Dataset:
        dataset, parsed = self._with_origins(), self.parsed
        self._keep_fuller_lineages(dataset)
        if self.table and not parsed.of(Taxonomy):
            parsed.items += self._lineages_in(self.table, dataset)
        names, shares = parsed.of(Taxonomy), parsed.of(Completeness)
        if names or shares:
            # The metadata may hold the names by which the other tables call the organisms.
            matcher = self._matcher(dataset)
            with suppress(InputError):  # or it may use theirs; `with_metadata` reports any fault
                matcher = self._matcher(self._with_metadata(dataset)[0])
            organisms, first = taxonomy_table.describe(dataset.organisms, names, matcher, aliases)
            organisms, second = completeness_table.describe(organisms, shares, matcher, aliases)
            parsed.reports += first + second
            dataset = replace(dataset, organisms=organisms)
        if self.table:
            matcher = self._matcher(dataset)
            dataset, reports = completeness_table.from_metadata(dataset, self.table, matcher)
            parsed.reports += reports
        dataset = replace(dataset, organisms=taxonomy_table.spelt_alike(dataset.organisms))
        if names or any(each.lineage for each in parsed.of(Profile)):
            origin = {taxonomy_table.LINEAGES: taxonomy_table.origin(dataset.organisms, names)}
            dataset = replace(dataset, provenance={**dataset.provenance, **origin})
        return dataset

    def with_metadata(self, dataset: Dataset) -> Dataset:
        dataset, reports = self._with_metadata(dataset)
        files = {report.file for report in reports if report.unit or report.failed}
        self.parsed.reports = [
            report
            for report in self.parsed.reports
            if report.file not in files or not (report.failed or report.is_skipped)
        ] + reports
        return dataset

    def with_reference(self, dataset: Dataset, given: File | None) -> Dataset:
        """The reference is the given tree, else the only one that was named among the files.

        A tree that merely lay in a folder is not taken: it may be an earlier result, which would
        then be scored against itself. But a pangenome without lineages has nothing else to go on.
        """
        trees = [each.source for each in self.parsed.of(TreeFile)]
        named = [tree for tree in trees if not tree.in_folder]
        is_bare = not (dataset.has_reactions or dataset.is_plain or dataset.reference)
        is_bare = is_bare and not any(each.lineage for each in dataset.organisms)
        if is_bare and len(trees) == 1 and not named and not given:
            named = trees
            problem = "taken as the reference tree; it should not be built from these gene families"
            self.parsed.reports.append(Report(trees[0].name, problem=problem))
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
                report = Report.of_matches(chosen.name, TREE, matches, "tips", own)
            except InputError as error:
                if given:
                    raise
                report = Report.of_error(chosen.name, error)
            self.parsed.reports.append(report)
        else:
            dataset, gained = rematched(dataset, self._matcher(dataset))
            if gained:
                self.parsed.reports.append(Report("Your tree", remark=gained_tips(gained)))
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

    def _lineages_in(self, file: File, dataset: Dataset) -> list[Taxonomy]:
        """Metadata with whole lineages gives them to organisms of which none has one."""
        if any(dataset.organism(id_).lineage for id_ in self._own(dataset)):
            return []
        try:
            found = formats.descriptions(file, ImportOptions()) or ()
        except InputError:  # its columns are still metadata
            return []
        return [
            each
            for each in found
            if isinstance(each, Taxonomy) and each.depth >= taxonomy_table.LEAST_DEPTH
            if self._matcher(dataset).match_rows(each.organisms).ids
        ]

    def _keep_fuller_lineages(self, dataset: Dataset) -> None:
        """Metadata with a column such as ``phylum`` must not cut a lineage down to that."""
        others = {each.file: each for each in self.parsed.of(OtherTable)}
        for table in self.parsed.of(Taxonomy):
            if table.file in others and self._says_less(table, dataset):
                shares = {each.file for each in self.parsed.of(Completeness)}
                other = others[table.file]
                used = other.used if table.file in shares else frozenset()
                self.parsed.items = [
                    e for e in self.parsed.items if e is not table and e is not other
                ]
                self.parsed.items.append(replace(other, used=used))

    def _says_less(self, table: Taxonomy, dataset: Dataset) -> bool:
        ids = self._matcher(dataset).match(table.organisms).ids
        known = [dataset.organism(id_) for id_ in ids.values()]
        offered = sum(len(table.organisms[name].lineage) for name in ids)
        # A table of names alone may rename one's own genomes.
        is_own = any(each.source not in atlas.load().sources for each in known)
        return offered < sum(len(each.lineage) for each in known) and bool(offered or not is_own)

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
        failed = {each.file for each in self.parsed.reports if each.failed}
        is_alone = not any(isinstance(each, Named) for each in self.parsed.items)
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
            except InputError as error:
                if each in given:
                    raise
                # Beside genomes it may be a table of contigs, which is passed over.
                if each.file in failed or (is_alone and not each.used):
                    reports.append(Report.of_error(each.file, error))
                continue
            described = _with_earlier_values(described, dataset, set(matches.ids.values()))
            titles = [t for t, own in described.metadata.items() if dataset.metadata.get(t) != own]
            if titles:
                remark = f"metadata with the columns {some(titles, 10)}"
                reports.append(Report(each.file, METADATA, remark=remark))
            if not each.used:  # else its rows have been counted
                own = self._own(dataset)
                reports.append(Report.of_matches(each.file, METADATA, matches, "rows", own))
            dataset = described
        return dataset, reports

    def _own(self, dataset: Dataset) -> list[str]:
        return [id_ for id_ in self.expected if id_ in dataset.position]

    def _matcher(self, dataset: Dataset) -> Matcher:
        left_out = [each for each in self.imported.organisms if each.id not in dataset.position]
        organisms: Sequence[Organism] = [*dataset.organisms, *left_out]
        return Matcher(organisms, self.expected, dataset.metadata, self.renames)


def _with_earlier_values(described: Dataset, earlier: Dataset, listed: set[str]) -> Dataset:
    """A table for some organisms leaves the others their values."""
    columns = {
        title: {i: v for i, v in earlier.metadata.get(title, {}).items() if i not in listed}
        | dict(own)
        for title, own in described.metadata.items()
    }
    return replace(described, metadata=columns)
