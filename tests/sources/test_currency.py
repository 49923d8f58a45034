import pytest
from hypothesis import given
from hypothesis import strategies as st

from metaphylo.sources.models.currency import main_compounds

IDS = {
    "H2O": "C00001", "ATP": "C00002", "NAD": "C00003", "NADH": "C00004", "NADP": "C00006",
    "ADP": "C00008", "Pi": "C00009", "CoA": "C00010", "CO2": "C00011", "PPi": "C00013",
    "NH3": "C00014", "UDP": "C00015", "pyruvate": "C00022", "acetyl-CoA": "C00024",
    "Glu": "C00025", "2-oxoglutarate": "C00026", "UDP-glucose": "C00029", "glucose": "C00031",
    "oxaloacetate": "C00036", "Asp": "C00049", "Gln": "C00064", "H+": "C00080", "G6P": "C00092",
    "citrate": "C00158", "glycogen": "C00182", "H2": "C00282", "cAMP": "C00575", "N2": "C00697",
}  # fmt: skip


def sides(equation):
    return tuple(
        tuple(sorted(IDS.get(name, name) for name in side.split())) for side in equation.split(">")
    )


@pytest.mark.parametrize(
    ("equation", "drawn"),
    [
        ("ATP glucose > ADP G6P H+", "glucose > G6P"),
        ("ATP H2O > ADP Pi", "ATP > ADP"),
        ("ATP > cAMP PPi", "ATP > cAMP"),
        ("ATP NAD > ADP NADP", "NAD > NADP"),
        ("Asp 2-oxoglutarate > oxaloacetate Glu", "Asp > oxaloacetate"),
        ("Glu NAD H2O > 2-oxoglutarate NH3 NADH", "Glu > 2-oxoglutarate"),
        ("Glu NH3 ATP > Gln ADP Pi", "Glu > Gln"),
        ("pyruvate CoA NAD > acetyl-CoA CO2 NADH", "pyruvate > acetyl-CoA"),
        ("acetyl-CoA oxaloacetate H2O > citrate CoA", "acetyl-CoA oxaloacetate > citrate"),
        ("acetyl-CoA drug > acetyl-drug CoA", "drug > acetyl-drug"),
        ("N2 ATP H2O > NH3 H2 ADP Pi", "N2 > NH3"),
        ("UDP-glucose glycogen > UDP glycogen", "UDP-glucose > glycogen"),
        ("glucose ATP H2O > glucose ADP Pi", ">"),
        ("glucose H+ > glucose H+", ">"),
        ("glucose >", ">"),
    ],
)
def test_textbook_reactions(equation, drawn):
    assert main_compounds(*sides(equation)) == sides(drawn)


side = st.lists(st.sampled_from(sorted(IDS.values())), max_size=5)


@given(side, side)
def test_sides_only_shrink_and_never_overlap(left, right):
    substrates, products = main_compounds(left, right)
    assert set(substrates) <= set(left) and set(products) <= set(right)
    assert bool(substrates) == bool(products)
    assert set(substrates).isdisjoint(products)
    assert main_compounds(left[::-1], right[::-1]) == (substrates, products)
