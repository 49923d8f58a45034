"""Give each conversion of a namespace its reaction ids, and its steps."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from metaphylo.model.catalogue import Catalogue, Step, once_a_catalogue
from metaphylo.sources import atlas
from metaphylo.sources.models.currency import main_compounds
from metaphylo.sources.models.reduction import Compound, Conversion

_Sides = tuple[tuple[str, ...], tuple[str, ...]]

_CARRIERS = {
    generic: ids.split()
    for generic, ids in {
        "C00399": "C17569 bigg:q8 bigg:q6 bigg:q9 bigg:q10 seed:cpd15560 metacyc:Ubiquinones",
        "C00390": "bigg:q8h2 bigg:q6h2 bigg:q9h2 bigg:q10h2 seed:cpd15561 metacyc:Ubiquinols",
        "C00828": "bigg:mqn6 bigg:mqn7 bigg:mqn8 bigg:2dmmq7 bigg:2dmmq8 seed:cpd11606 "
        "seed:cpd15500 seed:cpd15352 metacyc:Menaquinones",
        "C05819": "bigg:mql6 bigg:mql7 bigg:mql8 bigg:2dmmql7 bigg:2dmmql8 seed:cpd11451 "
        "seed:cpd15499 seed:cpd15353 metacyc:Menaquinols",
        "C00139": "bigg:fdxo_2_2 bigg:fdxo_42 bigg:fdxo seed:cpd11621 metacyc:Oxidized-ferredoxins",
        "C00138": "bigg:fdxrd bigg:fdxr_42 seed:cpd11620 metacyc:Reduced-ferredoxins",
        "C02869": "bigg:flxso metacyc:Oxidized-flavodoxins",
        "C02745": "bigg:flxr metacyc:Reduced-flavodoxins",
        "C00343": "bigg:grxox metacyc:Ox-Thioredoxin metacyc:Ox-Glutaredoxins",
        "C00342": "bigg:grxrd metacyc:Red-Thioredoxin metacyc:Red-Glutaredoxins",
        "C00003": "metacyc:NAD-P-OR-NOP",
        "C00004": "metacyc:NADH-P-OR-NOP",
        "C00028": "metacyc:Acceptor metacyc:ETR-Quinones metacyc:ETF-Oxidized",
        "C00030": "metacyc:Donor-H2 metacyc:ETR-Quinols metacyc:ETF-Reduced",
        "C00229": "metacyc:ACP seed:cpd11493",
    }.items()
}
"""Carriers that models name more narrowly than KEGG, under the KEGG compound they stand for."""
_GENERIC = {id_: generic for generic, ids in _CARRIERS.items() for id_ in ids}


@dataclass
class ModelSteps:
    reactions: dict[Conversion, tuple[str, ...]] = field(default_factory=dict)
    """KEGG's ids, else one of the namespace. A conversion of currency alone has none."""
    own_steps: dict[Conversion, Step] = field(default_factory=dict)
    """Of the conversions that the catalogue lacks."""
    reaction_names: dict[str, str] = field(default_factory=dict)
    compound_names: dict[str, str] = field(default_factory=dict)


def steps_of(conversions: Iterable[Conversion], catalogue: Catalogue) -> ModelSteps:
    """Conversions with one equation are one reaction, whatever their ids and compartments.

    So what one model's annotations say of a reaction holds for all models of the namespace.
    """
    distinct = sorted(set(conversions))
    compounds = sorted({each for c in distinct for each in c.substrates + c.products})
    kegg = {each.id: each.kegg for each in compounds[::-1] if each.kegg}
    label = {each: each.kegg or kegg.get(each.id, each.id) for each in compounds}
    by_equation: dict[_Sides, list[Conversion]] = {}
    for conversion in distinct:
        sides = (_labels(conversion.substrates, label), _labels(conversion.products, label))
        by_equation.setdefault(_either_way(sides), []).append(conversion)

    mapped = ModelSteps()
    mapped.compound_names = {label[each]: each.name for each in compounds if each.name}
    uses: Counter[str] = Counter()
    for _, alike in sorted(by_equation.items()):
        first = min(alike, key=lambda each: (len(each.id), each))
        sides = _main(first, label)
        if not sides[0]:
            continue
        given = {enzyme for each in alike for enzyme in each.enzymes}
        enzymes = given.union(*(atlas.old_enzymes().get(enzyme, ()) for enzyme in given))
        stated = {id_ for each in alike for id_ in each.kegg}
        ids = stated & with_compounds(catalogue)
        ids = ids or (set() if stated else _by_compounds(sides, enzymes, catalogue))
        if ids:
            mapped.reactions |= dict.fromkeys(alike, tuple(sorted(ids)))
            continue
        id_ = min(stated, default=first.id)
        uses[id_] += 1
        if uses[id_] > 1 and not stated:  # models use one id for different reactions
            id_ = f"{id_}~{uses[id_]}"
        enzymes = enzymes or set(atlas.reaction_enzymes().get(id_, ()))
        if first.name:
            mapped.reaction_names[id_] = first.name
        for each in alike:
            substrates, products = _main(each, label)
            if substrates:
                mapped.reactions[each] = (id_,)
                mapped.own_steps[each] = Step.of(
                    reactions=[id_],
                    enzymes=enzymes,
                    substrates=substrates,
                    products=products,
                    reversible=each.reversible,
                )
    return mapped


@once_a_catalogue
def with_compounds(catalogue: Catalogue) -> frozenset[str]:
    """The reactions whose main compounds the catalogue knows. For others, a model's are used."""
    return frozenset(id_ for step in catalogue.steps if step.substrates for id_ in step.reactions)


def _labels(side: Iterable[Compound], label: Mapping[Compound, str]) -> tuple[str, ...]:
    return tuple(sorted({label[each] for each in side}))


def _either_way(sides: _Sides) -> _Sides:
    return min(sides, sides[::-1])


def _main(conversion: Conversion, label: Mapping[Compound, str]) -> _Sides:
    """Without currency. A carrier that stays gets its own label back."""
    left, right = (
        {
            _GENERIC.get(each.id) or _GENERIC.get(label[each], label[each]): label[each]
            for each in side
        }
        for side in (conversion.substrates, conversion.products)
    )
    substrates, products = main_compounds(left, right)
    return (
        tuple(sorted(left[each] for each in substrates)),
        tuple(sorted(right[each] for each in products)),
    )


def _by_compounds(sides: _Sides, enzymes: set[str], catalogue: Catalogue) -> set[str]:
    """The one reaction with these main compounds and, if EC numbers are given, one of those."""
    steps = _steps_by_sides(catalogue).get(_either_way(sides), [])
    fitting = [step for step in steps if not enzymes or not enzymes.isdisjoint(step.enzymes)]
    ids = {id_ for step in fitting for id_ in step.reactions}
    return ids if len(ids) == 1 else set()


@once_a_catalogue
def _steps_by_sides(catalogue: Catalogue) -> dict[_Sides, list[Step]]:
    steps: dict[_Sides, list[Step]] = {}
    for step in catalogue.steps:
        steps.setdefault(_either_way((step.substrates, step.products)), []).append(step)
    return steps
