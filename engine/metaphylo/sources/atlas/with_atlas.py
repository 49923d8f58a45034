"""Users' own organisms beside the atlas's."""

from dataclasses import replace

from metaphylo.model.dataset import Dataset
from metaphylo.sources import atlas
from metaphylo.sources.atlas.calibration import calibrated

SUFFIX = ".atlas"


def own_ids(dataset: Dataset) -> list[str]:
    """The organisms that are not from the atlas."""
    built_in = atlas.load().sources
    return [organism.id for organism in dataset.organisms if organism.source not in built_in]


def atlas_ids(dataset: Dataset) -> dict[str, str]:
    """What each organism of the atlas is called in the dataset, or would be if it joined."""
    own = set(own_ids(dataset))
    joined = dataset.position.keys() - own
    ids = {}
    for code in atlas.load().ids:
        id_ = code + SUFFIX if code + SUFFIX in joined else code
        while id_ in own:  # the user's organism keeps its id
            id_ += SUFFIX
        ids[code] = id_
    return ids


def with_atlas(dataset: Dataset) -> Dataset:
    """The dataset, and all organisms of the atlas that it lacks."""
    lacking = {code: id_ for code, id_ in atlas_ids(dataset).items() if id_ not in dataset.position}
    if not lacking:
        return dataset
    added = atlas.load().select(lacking)
    organisms = [
        o if lacking[o.id] == o.id else replace(o, id=lacking[o.id]) for o in added.organisms
    ]
    # `merged` sorts the organisms again.
    return Dataset.merged([calibrated(dataset), replace(added, organisms=tuple(organisms))])
