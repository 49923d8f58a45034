"""Reduce a full equation to its main compounds, those that a pathway map shows.

Water, ATP, NADH, CoA and their like take part in hundreds of reactions and would join everything
to everything. They are taken out in a fixed order, the least telling first, and only while the
reaction still turns something into something else. So ATP goes from a kinase, but stays in
ATP + H2O -> ADP + phosphate.
"""

from collections.abc import Iterable
from typing import NamedTuple


class _Currency(NamedTuple):
    """Compounds that go together: a carrier's two forms on opposite sides, or one compound."""

    forms: frozenset[str]
    counterparts: frozenset[str] = frozenset()
    unless: frozenset[str] = frozenset()  # partners that make the carrier a main compound


def _pair(loaded: str, unloaded: str, unless: str = "") -> _Currency:
    return _Currency(*(frozenset(ids.split()) for ids in (loaded, unloaded, unless)))


def _singles(ids: str) -> tuple[_Currency, ...]:
    return tuple(_Currency(frozenset({compound})) for compound in ids.split())


# H+, the electron, water and hydroxide are never main compounds.
_SOLVENT = frozenset({"C00080", "C05359", "C00001", "C01328"})

_ENERGY_CARRIERS = (
    _pair("C00005", "C00006"),  # NADPH
    _pair("C00004", "C00003"),  # NADH
    _pair("C00030", "C00028"),  # unnamed acceptor
    _pair("C00138", "C00139"),  # ferredoxins
    _pair("C03024", "C03161"),  # NADPH-hemoprotein reductase
    _pair("C01352", "C00016"),  # FADH2
    _pair("C01847", "C00061"),  # FMNH2
    _pair("C04570", "C04253"),  # electron-transferring flavoprotein
    _pair("C02745", "C02869"),  # flavodoxin
    _pair("C00662", "C00667"),  # adrenodoxin
    _pair("C00340", "C00435"),  # rubredoxin
    _pair("C00126 C00924 C00999 C01071", "C00125 C00923 C00996 C01070"),  # cytochromes
    _pair("C00342", "C00343"),  # thioredoxin
    _pair("C15603 C00530", "C15602 C00472"),  # unnamed quinol
    _pair("C00390", "C00399"),  # ubiquinol
    _pair("C05819", "C00828"),  # menaquinol
    _pair("C01359", "C00113"),  # PQQ
    _pair("C01080", "C00876"),  # coenzyme F420
    _pair("C00002", "C00008"),  # ATP, ADP
    _pair("C00002", "C00020"),  # ATP, AMP
    _pair("C00044", "C00035"),  # GTP
    _pair("C00081", "C00104"),  # ITP
    _pair("C00075", "C00015"),  # UTP
    _pair("C00063", "C00112"),  # CTP
    _pair("C00131", "C00206"),  # dATP
)

# Phosphate, diphosphate, triphosphate, O2, H2O2, H2, CO2, bicarbonate and ammonia.
_COMMON_INORGANICS = _singles(
    "C00009 C00013 C00536 C00007 C00027 C00282 C00011 C00288 C01353 C00014 C01342"
)

_GROUP_CARRIERS = (
    _pair("C00019", "C00021 C00170"),  # S-adenosylmethionine as a methyl or aminopropyl donor
    _pair("C00019", "C05198 C00073"),  # and as a radical source
    _pair("C00053", "C00054"),  # PAPS
    _pair("C00008", "C00020"),  # ADP, AMP
    _pair("C04261", "C00615"),  # phosphotransferase system
    _pair("C00026", "C00042"),  # 2-oxoglutarate in dioxygenases
    _pair("C00025", "C00026"),  # glutamate in transaminases
    _pair("C00064", "C00025"),  # glutamine in amidotransferases
    _pair("C00041", "C00022"),  # alanine in transaminases
    _pair("C00151", "C00161"),  # unnamed amino acid
    _pair("C00074", "C00022"),  # phosphoenolpyruvate as a phosphate donor
    _pair("C00143 C00234 C00440", "C00101", unless="C00065 C00037"),  # folates, but for Ser and Gly
    _pair("C00051", "C00127"),  # glutathione as a reductant
    _pair("C00072", "C05422 C01041"),  # ascorbate
    _pair("C00024", "C00033"),  # acetyl-CoA in CoA transferases
    _pair("C00091", "C00042"),  # succinyl-CoA in CoA transferases
    # Acetyl-CoA is a main compound where central metabolism makes it or builds on it: with
    # pyruvate, oxaloacetate, glyoxylate, acetoacetyl-CoA, dihydrolipoamide or acyl carrier protein.
    _pair("C00024", "C00010", unless="C00022 C00036 C00048 C00332 C00579 C15973 C00229"),
    _pair("C00083", "C00010", unless="C00229"),  # malonyl-CoA
    _pair("C00091", "C00010", unless="C00579 C15973"),  # succinyl-CoA
    _pair("C00029 C00052 C00043 C00203 C00167 C00190 C02199", "C00015"),  # UDP-sugars
    _pair("C00096 C00325", "C00035"),  # GDP-sugars
    _pair("C00128", "C00055"),  # CMP-sialic acid
)

# CoA, acyl carrier protein, unpaired redox carriers, then nucleotides that leave or lend a part.
_LONE_CARRIERS = _singles(
    "C00010 C00229 C00028 C00030 C00005 C00006 C00004 C00003 C00054 C00021 C05198 "
    "C00015 C00055 C00035 C00363 C00105 C00008 C00020 C00002 C00075 C00063 C00459"
)

# Halides, metal ions, sulfur and nitrogen anions, CO, then small groups that are split off:
# formaldehyde, formate, methanol, acetate and unnamed acids. Last come the ribose of nucleotide
# salvage, and glutathione as a conjugate.
_LEAVING_GROUPS = _singles(
    "C00698 C01327 C01324 C00708 C00742 C14818 C14819 C00305 C00175 C00238 C01330 "
    "C00059 C00094 C00283 C00088 C00237 C00067 C00058 C00132 C00033 "
    "C00060 C00162 C00119 C00620 C00672 C00121 C00051"
)

_DRIVING = (*_ENERGY_CARRIERS, *_COMMON_INORGANICS)
_REMOVAL_ORDER = (*_DRIVING, *_GROUP_CARRIERS, *_LONE_CARRIERS, *_LEAVING_GROUPS)

_Sides = tuple[frozenset[str], frozenset[str]]


def main_compounds(
    substrates: Iterable[str], products: Iterable[str]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the sorted main substrates and products of an equation in KEGG compound ids.

    Ids of other kinds count as main compounds. Both sides are empty for a reaction that converts
    nothing, such as a transport or an exchange.

    >>> main_compounds(["C00002", "C00031"], ["C00008", "C00092"])  # hexokinase
    (('C00031',), ('C00092',))
    """
    sides = frozenset(substrates) - _SOLVENT, frozenset(products) - _SOLVENT
    if not _converts(sides) or _is_transport(sides):
        return (), ()
    for currency in _REMOVAL_ORDER:
        if _converts(rest := _without(sides, currency)):
            sides = rest
    left, right = sides
    # A polymer stands on both sides. It is kept on the side that has nothing else.
    return tuple(sorted(left - right or left)), tuple(sorted(right - left or right))


def _converts(sides: _Sides) -> bool:
    left, right = sides
    return bool(left and right and left != right)


def _is_transport(sides: _Sides) -> bool:
    """Whether the same cargo stands on both sides, and all else only drives it."""
    if not sides[0] & sides[1]:
        return False
    for currency in _DRIVING:
        sides = _without(sides, currency)
    return bool(sides[0]) and sides[0] == sides[1]


def _without(sides: _Sides, currency: _Currency) -> _Sides:
    left, right = sides
    forms, counterparts, unless = currency
    if not counterparts:
        return left - forms, right - forms
    if unless.isdisjoint(left) and unless.isdisjoint(right):
        for on_left, on_right in (forms, counterparts), (counterparts, forms):
            if left & on_left and right & on_right:
                return left - on_left, right - on_right
    return sides
