"""Small made-up datasets for tests."""

import numpy as np

from metaphylo.api.importing import Upload, Visit, import_files
from metaphylo.api.reporting import reported
from metaphylo.model.catalogue import Catalogue, Step
from metaphylo.model.dataset import Dataset, Organism, Source
from metaphylo.model.taxonomy import Taxon
from metaphylo.sources import atlas
from metaphylo.sources.profiles import IdKind, Profile, dataset_from_profiles


def dataset_of(steps_by_organism, source="test", lineages=None, catalogue=None):
    """A dataset from {id: steps}, with lineages as {id: "A;B;C"}."""
    steps = {step for own in steps_by_organism.values() for step in own}
    catalogue = catalogue or Catalogue(tuple(sorted(steps)))
    organisms = [
        Organism(
            id_,
            f"Organism {id_}",
            source,
            tuple(Taxon(name) for name in (lineages or {}).get(id_, "").split(";") if name),
        )
        for id_ in steps_by_organism
    ]
    has_step = [[s in own for s in catalogue.steps] for own in map(set, steps_by_organism.values())]
    reporting = Source(source, frozenset(catalogue.reactions.items), frozenset(catalogue.steps))
    return Dataset.of(catalogue, organisms, np.array(has_step, dtype=bool), [reporting])


def family_dataset(copies_by_id, kind=IdKind.FAMILY, source="pangenome", names=None):
    """Organisms without reactions, from each one's family → copy number."""
    profiles = [
        Profile(id_, kind, tuple(own), "table", "", copies=own, names=names or {})
        for id_, own in copies_by_id.items()
    ]
    return dataset_from_profiles(profiles, Catalogue(()), source)[0]


def ko_dataset(kos_by_organism, source="KOs"):
    """A dataset on the atlas's catalogue from {id: KOs} or {id: {KO: genes}}."""
    profiles = [
        Profile(
            id_, IdKind.ORTHOLOG, tuple(kos), "", "", genes=kos if isinstance(kos, dict) else {}
        )
        for id_, kos in kos_by_organism.items()
    ]
    return dataset_from_profiles(profiles, atlas.load().catalogue, source)[0]


def import_report(*paths, **options):
    """What an import says. Its ``details`` hold the dataset and the report on each file."""
    return reported(import_files, *paths, **options)[1]


def upload_report(files, visit=None, **options):
    """`import_report` for {name: text or bytes}, as a page hands them over."""
    uploads = (Upload(n, c if isinstance(c, bytes) else c.encode()) for n, c in files.items())
    return import_report(*uploads, visit=visit or Visit(), **options)


def random_dataset(seed, organisms=8, pathways=4, reactions=14):
    """Organisms that keep random parts of random pathways, which share compounds and reactions."""
    rng = np.random.default_rng(seed)

    def compounds(pathway):
        numbers = pathway * reactions // 2 + rng.integers(0, reactions, rng.integers(1, 3))
        return [f"C{number:05}" for number in numbers]

    steps = {
        Step.of(
            pathway=f"{pathway + 1:05}",
            reactions=[
                f"R{pathway * reactions + number:05}"
                for number in rng.integers(0, reactions + 3, 1 + (rng.random() < 0.15))
            ],
            enzymes=[".".join(map(str, rng.integers(1, 3, 4)))],
            substrates=compounds(pathway),
            products=compounds(pathway),
            reversible=bool(rng.random() < 0.5),
        )
        for pathway in range(pathways)
        for _ in range(reactions)
    }
    prints = {
        compound: np.packbits(rng.random(2048) < 0.3).tobytes()
        for compound in sorted({c for step in steps for c in step.substrates + step.products})
        if rng.random() < 0.8
    }
    catalogue = Catalogue(tuple(sorted(steps)), fingerprints=prints)
    kept = {
        f"o{number:02}": [step for step in catalogue.steps if rng.random() < share]
        for number, share in enumerate(rng.uniform(0.5, 0.95, organisms))
    }
    lineages = {id_: f"Life;Group {row % 2};Genus {row % 4}" for row, id_ in enumerate(kept)}
    return dataset_of(kept, lineages=lineages, catalogue=catalogue)
