"""From models to a dataset."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metaphylo.errors import some
from metaphylo.model.catalogue import Catalogue
from metaphylo.model.dataset import Dataset, Organism, Source
from metaphylo.sources import atlas
from metaphylo.sources.models import namespaces
from metaphylo.sources.models.model_steps import ModelSteps, steps_of, with_compounds
from metaphylo.sources.models.reduction import Model
from metaphylo.sources.reports import Report


def dataset_from_models(
    models: Sequence[Model], catalogue: Catalogue
) -> tuple[Dataset, list[Report]]:
    """Give each model the catalogue's steps for the reactions that map, and its own for the rest.

    A model that neither maps nor shares a reaction with another is left out, as its report says.
    """
    by_namespace = {
        namespace: steps_of(
            (c for model in models if model.namespace == namespace for c in model.conversions),
            catalogue,
        )
        for namespace in sorted({model.namespace for model in models})
    }
    whole = _extended(catalogue, list(by_namespace.values()))
    holders = Counter(
        id_ for model in models for id_ in _reactions(model, by_namespace[model.namespace])
    )
    has_step = np.zeros((len(models), len(whole.steps)), dtype=bool)
    places = np.array([whole.position[step] for step in catalogue.steps], dtype=np.int64)
    organisms: list[Organism] = []
    sources: dict[str, Source] = {}
    reports = []
    for model in models:
        mapped = by_namespace[model.namespace]
        genes = _reactions(model, mapped)
        report = _report(model, mapped)
        if not report.mapped and all(holders[id_] == 1 for id_ in genes):
            examples = some(sorted(each.id.partition(":")[2] for each in model.conversions), 3)
            problem = f"left out: none of its reactions ({examples}) is a known one"
            reports.append(replace(report, problem=problem))
            continue
        row = has_step[len(organisms)]
        row[places[catalogue.reactions.steps_with(genes.keys() & with_compounds(catalogue))]] = True
        own = filter(None, map(mapped.own_steps.get, model.conversions))
        row[[whole.position[step] for step in own]] = True
        name = f"{model.tool or namespaces.TITLES[model.namespace]} models"
        if name not in sources:
            sources[name] = _source(name, model.namespace, mapped, catalogue)
        organisms.append(Organism(model.organism, model.name, name, genes=_listed(genes)))
        reports.append(report)
    dataset = Dataset.of(whole, organisms, has_step[: len(organisms)], sources.values())
    return dataset, reports


def _reactions(model: Model, mapped: ModelSteps) -> dict[str, tuple[str, ...]]:
    """The model's reaction ids, and the genes behind each."""
    genes: dict[str, tuple[str, ...]] = {}
    for conversion, own in zip(model.conversions, model.genes, strict=True):
        for id_ in mapped.reactions.get(conversion, ()):
            genes[id_] = tuple(sorted({*genes[id_], *own})) if id_ in genes else own
    return genes


def _listed(genes: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """An empty entry marks a filled gap. In a model with few gene rules, it would say nothing."""
    has_rules = 2 * sum(map(bool, genes.values())) > len(genes)
    return {id_: own for id_, own in sorted(genes.items()) if own or has_rules}


def _extended(catalogue: Catalogue, parts: list[ModelSteps]) -> Catalogue:
    """The catalogue with the models' own steps, and names and structures for those."""
    steps = {step for mapped in parts for step in mapped.own_steps.values()}
    reactions = sorted({id_ for step in steps for id_ in step.reactions})
    compounds = sorted({id_ for step in steps for id_ in step.substrates + step.products})
    reaction_names = {k: v for each in parts for k, v in each.reaction_names.items()}
    reaction_names.update(atlas.reaction_names())
    compound_names = {k: v for each in parts for k, v in each.compound_names.items()}
    compound_names.update(atlas.compound_names())
    own = Catalogue(
        tuple(sorted(steps)),
        reaction_names={id_: reaction_names[id_] for id_ in reactions if id_ in reaction_names},
        compound_names={id_: compound_names[id_] for id_ in compounds if id_ in compound_names},
    )
    return Catalogue.merged([catalogue, own])


def _source(name: str, namespace: str, mapped: ModelSteps, catalogue: Catalogue) -> Source:
    """It can report what its namespace's ids map to, and whatever else its models hold."""
    reach = namespaces.within_reach(namespace)
    held = {id_ for ids in mapped.reactions.values() for id_ in ids}
    known = with_compounds(catalogue)
    reportable = frozenset(held | (known if reach is None else known & reach))
    steps = [catalogue.steps[row] for row in catalogue.reactions.steps_with(reportable & known)]
    return Source(name, reportable, frozenset([*steps, *mapped.own_steps.values()]))


def _report(model: Model, mapped: ModelSteps) -> Report:
    kept = [each for each in model.conversions if each in mapped.reactions]
    unmapped = [each.id.partition(":")[2] for each in kept if each in mapped.own_steps]
    return Report(
        model.file,
        model.format,
        model.organism,
        model.reactions,
        "reactions",
        len(kept) - len(unmapped),
        tuple(sorted(set(unmapped))),
        contents=f"{model.species:,} metabolites; {model.reactions - len(kept):,} exchange, "
        f"transport or biomass reactions left out, {len(unmapped):,} others kept unmapped",
    )
