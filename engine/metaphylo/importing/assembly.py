"""From what the files hold to organisms, whatever the formats."""

from collections.abc import Sequence
from dataclasses import replace

from metaphylo.errors import InputError, some
from metaphylo.importing import unusable
from metaphylo.importing.parsing import ParsedInputs
from metaphylo.model.catalogue import Catalogue
from metaphylo.model.dataset import Dataset
from metaphylo.sources import atlas
from metaphylo.sources.annotations.roles import Preview
from metaphylo.sources.atlas.calibration import calibrated
from metaphylo.sources.kgml import pathway_maps
from metaphylo.sources.models import Model, dataset_from_models
from metaphylo.sources.networks import Network, dataset_from_networks
from metaphylo.sources.profiles import Profile, dataset_from_profiles
from metaphylo.sources.reports import Report
from metaphylo.sources.side_tables.taxonomy_table import Taxonomy


class NothingImported(InputError):
    """No file gave an organism."""

    def __init__(self, message: str, parsed: ParsedInputs) -> None:
        super().__init__(message)
        self.reports = tuple(sorted(parsed.reports))
        self.previews = tuple(parsed.of(Preview))


def organisms_in(parsed: ParsedInputs) -> Dataset:
    catalogue = atlas.load().catalogue
    if references := parsed.maps(reference=True):
        catalogue, report = pathway_maps.reference_catalogue(references)
        parsed.reports.append(report)
    parts = _from_profiles(
        parsed.of(Profile), catalogue, " on reference maps" if references else ""
    )
    if maps := parsed.maps(reference=False):
        parts.insert(0, pathway_maps.dataset_from_maps(maps, catalogue))
    if models := parsed.of(Model):
        parts.append(dataset_from_models(models, catalogue))
    if networks := parsed.of(Network):
        parts.append(dataset_from_networks(networks))
    kept = {id_ for dataset, _ in parts for id_ in dataset.ids}
    reports = [report for _, own in parts for report in own]
    fruitful = {report.file for report in reports if report.organism in kept}
    parsed.reports += [
        replace(report, failed=True) if report.problem and report.file not in fruitful else report
        for report in reports
    ]
    if not kept:
        raise nothing_imported(parsed)
    merged = calibrated(Dataset.merged([dataset for dataset, _ in parts if len(dataset)]))
    return merged if parsed.of(Taxonomy) else _described_by_atlas(merged)


def _from_profiles(
    profiles: Sequence[Profile], catalogue: Catalogue, suffix: str
) -> list[tuple[Dataset, list[Report]]]:
    by_source: dict[str, list[Profile]] = {}
    for profile in profiles:
        by_source.setdefault(f"{profile.tool} {profile.kind}{suffix}".strip(), []).append(profile)
    return [dataset_from_profiles(own, catalogue, name) for name, own in sorted(by_source.items())]


def nothing_imported(parsed: ParsedInputs) -> NothingImported:
    if failures := sorted(report for report in parsed.reports if report.failed):
        others = len({report.file for report in failures}) - 1
        rest = "; no organism is left to import" if failures[0].organism else ""
        rest = f"; {others:,} more of the files gave no organism either" if others else rest
        return NothingImported(f"{failures[0]}{rest}", parsed)
    if len(parsed.reports) == 1 and parsed.reports[0].is_skipped:
        return NothingImported(str(parsed.reports[0]), parsed)
    files = sorted({each.file for each in parsed.items} | {r.file for r in parsed.reports})
    return NothingImported(
        f"{some(files, 1) or 'No files'}: no organism's network; "
        f"expected {unusable.ORGANISM_FILES}",
        parsed,
    )


def _described_by_atlas(dataset: Dataset) -> Dataset:
    """KGML's ids are KEGG's codes, like the atlas's. Other ids could match by accident."""
    known = {organism.id: organism for organism in atlas.load().organisms}
    organisms = tuple(
        replace(each, name=known[each.id].name, lineage=known[each.id].lineage)
        if each.source == pathway_maps.SOURCE and each.id in known
        else each
        for each in dataset.organisms
    )
    return replace(dataset, organisms=organisms)
