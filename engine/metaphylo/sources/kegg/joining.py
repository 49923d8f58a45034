"""Adding downloaded organisms to another dataset, such as the atlas."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from metaphylo.errors import some
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.model.taxonomy import Lineage
from metaphylo.model.unused import DOWNLOADED_ON, KEGG_SUFFIX
from metaphylo.sources import atlas
from metaphylo.sources.kegg.building import SOURCE, Fetched


def joined(fetched: Fetched, others: Dataset, directory: Dataset) -> Fetched:
    """Both, on the taxonomy of ``others``.

    A download replaces the atlas's or an earlier download's organism of the same code. Any other
    organism is the user's own: it stays, and the download's id gets a suffix.
    """
    graft = _grafting(others.organisms, directory.organisms)
    organisms, renamed = [], []
    for organism in fetched.dataset.organisms:
        id_ = organism.id
        while id_ in others.position and not _is_replaceable(others.organism(id_)):
            id_ += KEGG_SUFFIX
        if id_ != organism.id:
            renamed.append(organism.id)
        lineage = others.organism(id_).lineage if id_ in others.position else ()
        organisms.append(replace(organism, id=id_, lineage=lineage or graft(organism.lineage)))
    ids = {organism.id for organism in organisms}
    added = replace(fetched.dataset, organisms=tuple(organisms))
    # `merged` sorts the organisms again.
    merged = Dataset.merged([added, others.select(set(others.ids) - ids)])
    provenance = {k: v for k, v in merged.provenance.items() if not k.startswith(DOWNLOADED_ON)}
    for key in sorted(merged.provenance.keys() - provenance.keys()):
        earlier = set(others.provenance.get(key, "").split()) - set(fetched.ids)
        if codes := earlier.union(added.provenance.get(key, "").split()):
            provenance[key] = " ".join(sorted(codes))
    note = f"Your data also has {some(renamed)}, so the ids of KEGG's end in {KEGG_SUFFIX}."
    problems = (*fetched.problems, note) if renamed else fetched.problems
    return Fetched(replace(merged, provenance=provenance), tuple(sorted(ids)), problems)


def _is_replaceable(organism: Organism) -> bool:
    return organism.source.startswith(f"{SOURCE} 2") or organism.source in atlas.load().sources


def _grafting(host: Sequence[Organism], kegg: Sequence[Organism]) -> Callable[[Lineage], Lineage]:
    """Moves KEGG's lineages onto the host's taxonomy, at the narrowest taxon that both have.

    The two differ in names and levels. Side by side, they would make a reference tree that splits
    organisms by source.
    """
    paths: dict[tuple[str, str], Lineage] = {}
    for lineage in sorted({organism.lineage for organism in host}):
        for depth, taxon in enumerate(lineage, 1):
            paths.setdefault((lineage[0].name, taxon.name), lineage[:depth])

    def shared_depth(lineage: Lineage) -> int:
        depths = range(len(lineage), 0, -1)
        return next((d for d in depths if (lineage[0].name, lineage[d - 1].name) in paths), 0)

    # A level that the host lacks, but that holds some of its organisms, would be a false clade.
    skipped = {
        (lineage[0].name, taxon.name)
        for lineage in {organism.lineage for organism in kegg}
        for taxon in lineage[: shared_depth(lineage)]
    }

    def graft(lineage: Lineage) -> Lineage:
        if not (depth := shared_depth(lineage)):
            return lineage
        domain = lineage[0].name
        below = (taxon for taxon in lineage[depth:] if (domain, taxon.name) not in skipped)
        return (*paths[domain, lineage[depth - 1].name], *below)

    return graft
