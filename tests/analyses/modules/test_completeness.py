import math
from fractions import Fraction
from functools import reduce

import numpy as np
import pytest

import metaphylo
from benchmarks.modules_accuracy import agreement_with_anvio, peer_completeness
from metaphylo.analyses.modules import formulas, grammar
from metaphylo.analyses.modules.characters import characters
from metaphylo.analyses.modules.comparable import comparable_characters
from metaphylo.analyses.modules.definitions import modules, modules_holding
from metaphylo.model.dataset import Dataset
from metaphylo.sources import atlas
from tests.builders import ko_dataset

KOS = sorted({ko for module in modules().values() for ko in module.kos})


def completeness(kos, present):
    lists = {f"g{row}": list(np.array(kos)[has]) for row, has in enumerate(present)}
    return characters(ko_dataset(lists), "modules").completeness


def share(definition, has, known="ABCDEF"):
    ko = {letter: f"K0000{number}" for number, letter in enumerate("ABCDEF")}
    formula = grammar.parse(definition.translate(str.maketrans(ko)))
    formula = formulas.judgeable_part(formula, [ko[letter] for letter in known])
    values = {id_: np.float32(letter in has) for letter, id_ in ko.items()}
    return None if formula is None else formulas.evaluate(formula, values)


@pytest.mark.parametrize(
    ("definition", "has", "expected"),
    [
        ("A B C D", "AB", 0.5),
        ("A (B,C)", "C", 0.5),
        ("(A ) (B, C)", "AC", 1),
        ("A B,C", "C", 0.5),
        ("A,B C", "A", 0.5),
        ("(A B,C)", "C", 1),
        ("A+B+C+D E", "A", 0.125),
        ("A+B-C-D", "AB", 1),
        ("A-(B,C)+D", "AB", 0.5),
        ("A -B -- C", "AC", 1),
        ("A ((B C),D)", "AB", 2 / 3),
        ("A ((B C),D)", "AD", 1),
    ],
)
def test_the_grammar(definition, has, expected):
    assert share(definition, has) == pytest.approx(expected)


def test_what_cannot_be_known_drops_out_until_a_quarter_of_the_steps_have():
    assert share("A B C D", "ABC", known="ABC") == 1
    assert share("A B C", "AB", known="AB") is None
    assert share("A+B+C (D,E)", "AD", known="AD") == 1


def paths(formula, has):
    """Every path, as the sum of its steps' shares and their number."""
    if isinstance(formula, str):
        return {(Fraction(formula in has), 1)}
    if formula.kind == "key":
        return paths(formula.parts[0], has)
    if formula.kind in ("subunits", "module"):
        return {(sum(plainly(part, has) for part in formula.parts) / len(formula.parts), 1)}
    parts = [paths(part, has) for part in formula.parts]
    if formula.kind == "alternatives":
        return set().union(*parts)
    return reduce(lambda x, y: {(a + b, m + n) for a, m in x for b, n in y}, parts)


def plainly(formula, has):
    return max(total / steps for total, steps in paths(formula, has))


def test_all_modules_equal_exact_arithmetic():
    present = np.random.default_rng(0).random((4, len(KOS))) < [[0.2], [0.6], [0.95], [1]]
    for row, values in zip(present, completeness(KOS, present), strict=True):
        has = set(np.array(KOS)[row])
        exact = [plainly(module.formula, has) for module in modules().values()]
        assert values == pytest.approx([float(each) for each in exact], abs=1e-6)
        assert (values == 1).tolist() == [each == 1 for each in exact]


def test_complete_modules_are_those_of_kegg_pathways_completeness(tmp_path):
    present = np.random.default_rng(1).random((1, len(KOS))) < 0.8
    theirs = peer_completeness(np.array(KOS)[present[0]], tmp_path)
    ours = dict(zip(modules(), completeness(KOS, present)[0], strict=True))
    # It does not look into the modules that a module names.
    compared = [id_ for id_, module in modules().items() if "Module set" not in module.category]
    compared = [id_ for id_ in compared if id_ not in ("M00651", "M00854")]  # it cuts commas first
    assert [i for i in compared if ours[i] == 1] == [i for i in compared if theirs.get(i) == 1]


def test_values_agree_with_anvio(shared_data):
    share, count = agreement_with_anvio(shared_data)
    assert share >= 0.97 and count > 10_000


@pytest.mark.parametrize(
    ("module", "expected"),
    [
        ("M00001", [1, 1, 1, 1, 0.9, 1]),
        ("M00567", [0, 0, 1, 0.1, 0, math.nan]),
        ("M00596", [0.3, 0.3, 0, 1, 0.3, math.nan]),
        ("M00529", [0.25, 0.25, 0, 0.25, 1, math.nan]),
    ],
)
def test_the_atlas_knows_its_methanogen_sulfate_reducer_and_denitrifier(module, expected):
    ids = ["eco", "syn", "mja", "dvu", "pae", "sce"]
    found = metaphylo.table(atlas.load().select(ids), "modules").loc[ids, module]
    assert found.tolist() == pytest.approx(expected, abs=0.04, nan_ok=True)


def test_reaction_lists_of_an_older_release_have_glycolysis(shared_data):
    yeasts = metaphylo.import_files(shared_data / "yeasts/reactions.tsv.gz")
    assert (metaphylo.table(yeasts, "modules")["M00001"] == 1).mean() > 0.8


def test_each_organism_is_judged_by_its_own_evidence_unless_they_are_compared():
    # nirK, norB and nosZ. The reaction of norB stands for both subunits of its enzyme.
    own = ko_dataset({"x": ["K00368", "K04561", "K00376"]})
    mixed = Dataset.merged([own, atlas.load().select(["pae"])])
    apart, compared = characters(mixed, "modules"), comparable_characters(mixed, "modules")
    assert apart.estimated.tolist() == [True, False] and "pae" in apart.notes[0]
    assert apart.completeness[:, apart.position["M00529"]].tolist() == [1, 0.625]
    assert compared.estimated.all()
    assert compared.completeness[:, compared.position["M00529"]].tolist() == [1, 0.75]


def test_modules_are_found_by_their_kos_and_reactions():
    assert modules()["M00567"] in set(modules_holding("K00399")) & set(modules_holding("R04541"))
    assert modules()["M00529"].fewest_kos == 6
