import gzip
import re

import pytest

from metaphylo.analyses.modules.names import enzyme_name, family_names, ko_name


@pytest.mark.parametrize(
    ("ko", "name"),
    [
        ("K03781", "katE: catalase"),
        ("K05601", "hcp: hydroxylamine reductase"),
        ("K03553", "recA"),
        ("K07699", "spo0A"),
        ("K00134", "GAPDH/gapA: glyceraldehyde-3-phosphate dehydrogenase (phosphorylating)"),
        ("K00428", "cytochrome-c peroxidase"),
        ("K99999", "K99999"),
    ],
)
def test_a_ko_goes_by_its_symbol_and_its_enzyme(ko, name):
    assert ko_name(ko) == name


@pytest.mark.parametrize("given", ["my words", "katE, CAT; my words [EC:1.11.1.6]"])
def test_the_users_definition_goes_first(given):
    assert ko_name("K03781", given) == "katE: my words"


def test_other_vocabularies_have_the_users_names_or_their_ids():
    assert family_names("cazy", ["GH10", "GH5"], {"GH10": "xylanase"}) == ("xylanase", "GH5")


def test_an_ec_number_has_its_accepted_name_also_after_a_transfer():
    assert enzyme_name("1.9.3.1") == enzyme_name("7.1.1.9") == "cytochrome-c oxidase"
    assert enzyme_name("4.98.1.1") == "protoporphyrin ferrochelatase"
    assert enzyme_name("2.4.-.-") == "2.4.-.-"


def test_nine_in_ten_real_kos_are_named_offline(shared_data):
    with gzip.open(shared_data / "oxygen/kos.csv.gz", "rt") as table:
        kos = sorted(set(re.findall(r"K\d{5}", table.read())))
    names = family_names("kos", kos, {})
    named = [name for name in names if not re.match(r"K\d{5}|EC |part of", name)]
    assert len(named) > 0.9 * len(kos) > 5000
