"""Datasets from users' files. docs/data/formats.md describes what is read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from metaphylo.errors import InputError, some
from metaphylo.importing import formats
from metaphylo.importing.assembly import organisms_in
from metaphylo.importing.formats import ImportOptions, Named, Parsed, TreeFile
from metaphylo.importing.imported_reference import with_imported_reference
from metaphylo.importing.naming import distinct_ids
from metaphylo.importing.overrides import override_maps, override_table
from metaphylo.importing.parsing import ParsedInputs
from metaphylo.io.archives import Member
from metaphylo.io.files import File, file_name
from metaphylo.model.dataset import Dataset
from metaphylo.model.matching import Matcher
from metaphylo.model.unused import FILES
from metaphylo.sources import atlas
from metaphylo.sources.annotations.splitting import GeneNames, splitter
from metaphylo.sources.atlas import with_atlas as beside_atlas
from metaphylo.sources.kgml import PathwayMap
from metaphylo.sources.models import Model
from metaphylo.sources.profiles import Profile
from metaphylo.sources.reports import Report
from metaphylo.sources.side_tables import completeness_table, taxonomy_table
from metaphylo.sources.side_tables.completeness_table import Completeness
from metaphylo.sources.side_tables.descriptions import Aliases
from metaphylo.sources.side_tables.structure_table import Structures, with_structures
from metaphylo.sources.side_tables.taxonomy_table import Taxonomy


@dataclass(frozen=True)
class Imported:
    dataset: Dataset
    reports: tuple[Report, ...]
    """One for each organism, and for each other file. Show users those that have a problem."""
    gene_names: tuple[GeneNames, ...] = ()

    @property
    def has_organisms(self) -> bool:
        """False where the files only described earlier organisms."""
        return any(report.organism for report in self.reports)

    @property
    def failures(self) -> list[Report]:
        return [report for report in self.reports if report.failed]


def import_inputs(
    files: Iterable[File | Member],
    *,
    maps: Iterable[File | Member] = (),
    taxonomy: File | None = None,
    completeness: File | None = None,
    structures: File | None = None,
    reference: File | None = None,
    with_atlas: bool = False,
    options: ImportOptions | None = None,
    earlier: Dataset | None = None,
) -> Imported:
    """A bad file among ``files`` is reported as failed, unless no organism is left.

    Reference maps and tables may also be among ``files``. They then count unless their own
    argument is given. Tables and trees that come without organisms describe ``earlier``.
    """
    options = options or ImportOptions()
    for rule in filter(None, options.splits.values()):
        splitter(rule)  # a bad rule is no file's fault
    if not 0 <= options.min_completeness <= 100:
        raise InputError(f"Completeness lies from 0 to 100%, not at {options.min_completeness:g}")
    members = [Member.of(file) for file in files]
    names = {"", *(name for each in members for name in (each.name, file_name(each.name)))}
    if unknown := sorted(options.splits.keys() - names):
        raise InputError(f"A split names {some(unknown)}, which is not among the files")
    parsed = ParsedInputs.in_files(members, formats.FORMATS, options)
    override_maps(parsed, maps)
    override_table(parsed, taxonomy, formats.TAXONOMY, Taxonomy)
    override_table(parsed, completeness, formats.COMPLETENESS, Completeness)
    override_table(parsed, structures, formats.STRUCTURES, Structures)
    if any(isinstance(each, Profile | Model | PathwayMap) for each in parsed.items):
        parsed.skip_doubtful()
    aliases = _keep_ids_apart(parsed, options.max_organisms)
    kinds = {type(each) for each in parsed.items}
    if earlier is None or not kinds or not kinds <= {Taxonomy, Completeness, TreeFile}:
        earlier = organisms_in(parsed)
    dataset = _described(earlier, parsed, aliases)
    parsed.require_used([table.name for table in (taxonomy, completeness) if table])
    dataset = _complete_enough(dataset, parsed, options.min_completeness)
    dataset = replace(dataset, provenance={**dataset.provenance, **_provenance(parsed)})
    if with_atlas:
        if shared := sorted(dataset.position.keys() & atlas.load().position.keys()):
            problem = f"also has {some(shared)}; its own now end in {beside_atlas.SUFFIX}"
            parsed.reports.append(Report("atlas", problem=problem))
        dataset = beside_atlas.with_atlas(dataset)
    if tables := parsed.of(Structures):
        catalogue, on_tables = with_structures(dataset.catalogue, tables)
        dataset = replace(dataset, catalogue=catalogue)
        parsed.reports += on_tables
    dataset = with_imported_reference(dataset, parsed, reference)
    gene_names = tuple(parsed.of(GeneNames))
    reports = tuple(sorted([*parsed.reports, *_hints(gene_names)]))
    return Imported(dataset, reports, gene_names)


def _keep_ids_apart(parsed: ParsedInputs, most: int) -> Aliases:
    """An organism's KGML files belong together, and keep their id."""
    taken = {each.organism for each in parsed.maps(reference=False)}
    named = [(n, each) for n, each in enumerate(parsed.items) if isinstance(each, Named)]
    if len(taken) + len(named) > most:
        raise InputError(f"The files hold more than {most:,} organisms")
    ids, aliases = distinct_ids([(each.organism, each.file) for _, each in named], taken)
    renamed = []
    for (place, each), id_ in zip(named, ids, strict=True):
        if id_ != each.organism:
            parsed.items[place] = replace(each, organism=id_)
            renamed.append((id_, each.file))
    if renamed:
        now = some((f"{id_} ({file})" for id_, file in sorted(renamed)), 4)
        parsed.reports.append(Report("Ids", problem=f"files gave the same id, so these are {now}"))
    return aliases


def _described(dataset: Dataset, parsed: ParsedInputs, aliases: Aliases) -> Dataset:
    organisms, on_names = taxonomy_table.describe(
        dataset.organisms, parsed.of(Taxonomy), None, aliases
    )
    organisms, on_shares = completeness_table.describe(
        organisms, parsed.of(Completeness), Matcher(organisms), aliases
    )
    parsed.reports += on_names + on_shares
    return replace(dataset, organisms=organisms)


def _complete_enough(dataset: Dataset, parsed: ParsedInputs, percent: float) -> Dataset:
    if not percent:
        return dataset
    if all(organism.completeness is None for organism in dataset.organisms):
        raise InputError("No genome's completeness is known; add CheckM's or CheckM2's table")
    below = completeness_table.below(dataset.organisms, percent)
    if len(below) == len(dataset):
        raise InputError(f"No genome is at least {percent:g}% complete")
    if below:
        problem = f"left out {len(below):,} below {percent:g}%: {some(below)}"
        parsed.reports.append(Report("completeness", problem=problem))
    return dataset.select(set(dataset.ids) - set(below))


def _provenance(parsed: ParsedInputs) -> dict[str, str]:
    items: dict[str, Sequence[Parsed]] = {
        FILES: [
            *parsed.maps(reference=False),
            *(f for f in parsed.items if isinstance(f, Named)),
        ],
        "maps": parsed.maps(reference=True),
        "taxonomy": parsed.of(Taxonomy),
        "completeness": parsed.of(Completeness),
        "structures": parsed.of(Structures),
    }
    return {
        role: some(sorted({file_name(file) for file in {each.file for each in used}}), 10)
        for role, used in items.items()
        if used
    }


def _hints(gene_names: Iterable[GeneNames]) -> list[Report]:
    return [
        Report(
            each.file,
            problem="read as one genome, but it seems to hold several, such as "
            f"{some(sorted(set(map(splitter(rule), each.examples)) - {''}))}; "
            f"the split {rule} parts them",
        )
        for each in gene_names
        if (rule := each.suggested_rule)
    ]
