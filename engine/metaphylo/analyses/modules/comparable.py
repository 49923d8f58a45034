"""Characters under the rule for mixed sources, so that differences are not those between tools."""

from dataclasses import replace

from metaphylo.analyses.modules.characters import KINDS, Characters, as_modules, characters
from metaphylo.analyses.modules.completeness import completeness
from metaphylo.analyses.modules.definitions import modules
from metaphylo.model.dataset import Dataset
from metaphylo.model.families import VOCABULARIES
from metaphylo.model.mixing import biased_ids, comparable, mixing_note, sources_of


def comparable_characters(dataset: Dataset, of: str) -> Characters:
    if len(dataset.sources) < 2 or len(sources_of(dataset)) < 2 or of not in KINDS:
        return characters(dataset, of)
    biased, kos = biased_ids(sources_of(dataset)), dataset.families["kos"]
    if of == "modules" and kos.annotated.all():
        known = {ko for module in modules().values() for ko in module.kos} - biased
        return as_modules(dataset, completeness(kos.ids, kos.has(), known), False)
    if of in VOCABULARIES:
        found = characters(dataset, of)
        return found.only([column for id_, column in found.position.items() if id_ not in biased])
    found = characters(replace(comparable(dataset), families={}), of)
    if of == "modules":
        found = replace(found, notes=("All modules are estimated from those reactions.",))
    return replace(found, notes=(mixing_note(dataset) or "", *found.notes))
