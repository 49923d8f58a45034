"""Datasets from users' files. docs/data/formats.md describes what is read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from metaphylo.errors import InputError, some
from metaphylo.importing import checks, pairs
from metaphylo.importing.adding import added
from metaphylo.importing.assembly import nothing_imported, organisms_in
from metaphylo.importing.describing import Describer
from metaphylo.importing.duplicates import drop_duplicates
from metaphylo.importing.formats import ImportOptions, Named, Parsed
from metaphylo.importing.naming import distinct_ids
from metaphylo.importing.overrides import override_maps, override_table
from metaphylo.importing.parsing import ParsedInputs
from metaphylo.io.archives import Member
from metaphylo.io.cells import heading
from metaphylo.io.files import File, file_name
from metaphylo.model.dataset import Dataset
from metaphylo.model.matching import Renames
from metaphylo.model.unused import FILES
from metaphylo.sources import atlas
from metaphylo.sources.annotations.genomes import Pseudogenes
from metaphylo.sources.annotations.roles import Preview
from metaphylo.sources.annotations.splitting import GeneNames, splitter
from metaphylo.sources.atlas import with_atlas as beside_atlas
from metaphylo.sources.kgml import PathwayMap
from metaphylo.sources.networks import Network, graphs
from metaphylo.sources.reports import Report
from metaphylo.sources.side_tables import completeness_table
from metaphylo.sources.side_tables.completeness_table import Completeness
from metaphylo.sources.side_tables.descriptions import Aliases
from metaphylo.sources.side_tables.function_table import FunctionTable
from metaphylo.sources.side_tables.structure_table import Structures, with_structures
from metaphylo.sources.side_tables.taxonomy_table import Taxonomy


@dataclass(frozen=True)
class Imported:
    dataset: Dataset
    reports: tuple[Report, ...]
    """One for each organism, and for each other file. Show users those that have a problem."""
    gene_names: tuple[GeneNames, ...] = ()
    previews: tuple[Preview, ...] = ()
    """Of the tables that were read by their content."""
    new_ids: tuple[str, ...] = ()
    """Of the organisms that the files held: none where they only described earlier ones."""
    functions: tuple[FunctionTable, ...] = ()
    """They are not in the dataset yet: only the analyses can read their formulas."""

    @property
    def has_networks(self) -> bool:
        """Whether some new organisms are plain networks."""
        return any(self.dataset.organism(id_).source == graphs.SOURCE for id_ in self.new_ids)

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
    metadata: File | None = None,
    homologs: File | None = None,
    renames: Renames = (),
    with_atlas: bool = False,
    options: ImportOptions | None = None,
    earlier: Dataset | None = None,
    selected: Sequence[str] = (),
) -> Imported:
    """A bad file among ``files`` is reported as failed, unless no organism is left.

    Reference maps and tables may also be among ``files``. They then count unless their own
    argument is given. Tables and trees that come without organisms describe ``earlier``, and
    are expected to cover its ``selected`` organisms.
    """
    options = options or ImportOptions()
    members = [Member.of(file) for file in files]
    _check(options, members)
    if len(members) == 1 and options.columns.keys() == {""}:
        options = replace(options, columns={members[0].name: options.columns[""]})
    parsed = ParsedInputs.in_files(members, options)
    pairs.take_labels(parsed, members)
    override_maps(parsed, maps)
    override_table(parsed, taxonomy, Taxonomy)
    override_table(parsed, completeness, Completeness)
    override_table(parsed, structures, Structures)
    _require_columns(parsed, options)
    parsed.forget([homologs.name] if homologs else [])
    hits = _sort_out(parsed, earlier)
    if earlier and options.purpose == "describe":
        hits += pairs.take_all_as_homologs(parsed, earlier)
        parsed.keep_only_descriptions(members)
    aliases = _keep_ids_apart(parsed, options.max_organisms)
    is_new = any(isinstance(each, Named | PathwayMap | Structures) for each in parsed.items)
    is_apart = not earlier or options.purpose != "add"
    if earlier and not is_new:
        imported, expected = earlier, selected or earlier.ids
    elif earlier and not is_apart:
        # Checked first, so that a genome that is left out replaces none.
        new = checks.checked(organisms_in(parsed), parsed, options.keep_small)
        imported, expected = added(new, earlier), new.ids
    else:
        imported = organisms_in(parsed)
        expected = imported.ids
    describer = Describer(parsed, metadata, renames, imported, expected)
    dataset = describer.with_lineages_and_completeness(aliases)
    parsed.require_used([table.name for table in (taxonomy, completeness) if table])
    dataset = _complete_enough(dataset, parsed, options.min_completeness)
    if is_new and is_apart:
        dataset = checks.checked(dataset, parsed, options.keep_small)
    new_ids = tuple(id_ for id_ in expected if is_new and id_ in dataset)
    if is_new:
        dataset = checks.with_one_pfam_naming(dataset, parsed, new_ids)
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
    dataset = describer.with_reference(describer.with_metadata(dataset), reference)
    dataset = describer.with_homologs(dataset, hits, homologs)
    functions = tuple(parsed.of(FunctionTable))
    if not (is_new or functions) and all(each.failed or each.is_skipped for each in parsed.reports):
        raise nothing_imported(parsed)
    parsed.reports += _on_pseudogenes(parsed.of(Pseudogenes))
    open_ = {r.file for r in parsed.reports if r.failed} | {each.file for each in parsed.genomes}
    previews = [each for each in parsed.of(Preview) if each.file in open_]  # not of metadata
    found = tuple(parsed.of(GeneNames)), tuple(previews)
    return Imported(dataset, tuple(sorted(parsed.reports)), *found, new_ids, functions)


def _check(options: ImportOptions, members: Sequence[Member]) -> None:
    """Bad options are no file's fault."""
    for rule in filter(None, options.splits.values()):
        splitter(rule)
    if not 0 <= options.min_completeness <= 100:
        raise InputError(f"Completeness lies from 0 to 100%, not at {options.min_completeness:g}")
    names = {"", *(name for each in members for name in (each.name, file_name(each.name)))}
    for subject, given in ("A split names", options.splits), ("The columns name", options.columns):
        if unknown := sorted(given.keys() - names):
            raise InputError(f"{subject} {some(unknown)}, which is not among the files")


def _require_columns(parsed: ParsedInputs, options: ImportOptions) -> None:
    wanted = {column for given in options.columns.values() for _, column in given}
    known = set().union(*(each.headings for each in parsed.of(Preview)))
    unknown = sorted(c for c in map(str, wanted) if not c.isdecimal() and heading(c) not in known)
    if unknown and (known or not any(report.failed for report in parsed.reports)):
        raise InputError(f"No table of genes or counts has a column {some(map(repr, unknown))}")


def _sort_out(parsed: ParsedInputs, earlier: Dataset | None) -> list[File]:
    """Drop what only seemed to be an organism, and give the tables of homologs."""
    parsed.drop_parts()
    drop_duplicates(parsed)
    if any([parsed.genomes, parsed.of(PathwayMap)]):
        pairs.drop_networks_beside_genomes(parsed)
        return []
    homologs = pairs.take_homologs(parsed, earlier)
    if earlier and parsed.of(Network):
        pairs.drop_networks_that_describe(parsed, earlier)
    return homologs


def _keep_ids_apart(parsed: ParsedInputs, most: int) -> Aliases:
    """An organism's KGML files belong together, and keep their id."""
    taken = {each.organism for each in parsed.maps(reference=False)}
    named = [(n, each) for n, each in enumerate(parsed.items) if isinstance(each, Named)]
    if len(taken) + len(named) > most:
        raise InputError(f"The files hold more than {most:,} organisms")
    ids, aliases = distinct_ids([(each.organism, each.file) for _, each in named], taken)
    for (place, each), id_ in zip(named, ids, strict=True):
        if id_ != each.organism:
            parsed.items[place] = replace(each, organism=id_)
    renamed = sorted(
        (i, each.file) for (_, each), i in zip(named, ids, strict=True) if i in aliases
    )
    if renamed:
        now = some((f"{id_} ({file})" for id_, file in renamed), 4)
        parsed.reports.append(Report("Ids", problem=f"files gave the same id, so these are {now}"))
    return aliases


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


def _on_pseudogenes(found: Sequence[Pseudogenes]) -> list[Report]:
    listed = some((f"{each.number:,} in {file_name(each.file)}" for each in found), 10)
    total = sum(each.number for each in found)
    return [Report("Pseudogenes", remark=f"left out {total:,} ({listed})")] if found else []


def _provenance(parsed: ParsedInputs) -> dict[str, str]:
    items: dict[str, Sequence[Parsed]] = {
        FILES: [*parsed.maps(reference=False), *(f for f in parsed.items if isinstance(f, Named))],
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
