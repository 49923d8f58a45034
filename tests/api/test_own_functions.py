import pandas as pd
import pytest

import metaphylo
from metaphylo.api.importing import Upload, Visit
from metaphylo.api.reporting import reported
from metaphylo.errors import InputError
from tests.builders import family_dataset, ko_dataset

CORE = ["K01803", "K00134", "K00927", "K01834", "K01689", "K00873"]
LISTS = {"a": [*CORE, "K00368", "K04561", "K00376"], "b": [*CORE, "K00368", "K04561"], "c": CORE}
TABLE = "name\tformula\tkey\nGas maker\tK00368,K15864 K04561 K00376 K00873\tK00376\n"


@pytest.fixture(scope="module")
def genomes():
    return ko_dataset(LISTS)


def holders(dataset, id_="x"):
    return "".join(metaphylo.table(dataset, "functions").query(f"`{id_}` == 1").index)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("K00368 K04561 K00376 K00873", "ab"),
        ("K00368 K04561 !K00376 K00873", "a"),
        ("k00368 AND ko:K04561 and K00376 and K00873", "a"),
        ("K00376 or K00368 and K04561", "ab"),
        ("K00368 and not K00376", "b"),
        ("(K00368 + K00376), K99999", "a"),
        ("EC 1.7.2.4", "a"),
        ("R02804", "a"),
        ("M00002 ~K00368", "c"),
    ],
)
@pytest.mark.filterwarnings("ignore:No organism shows")
def test_formulas_as_people_write_them(genomes, formula, expected):
    assert holders(metaphylo.with_functions(genomes, {"X": formula})) == expected


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("(K00368 K04561", "a bracket is not closed"),
        ("K00368) K04561", "closes a bracket that was not opened"),
        ("K00368,,K04561", "',' where an id should stand"),
        ("K00368 +", "ends where an id should follow"),
        ("K00368; K04561", "';' where a space"),
        ("~K00368", "met without any gene"),
        ("K0036", "'K0036', which is no KO"),
        ("nifH", "Its KO is K02588"),
        ("M99999", "KEGG has no module M99999"),
        ("(" * 50 + "K00368" + ")" * 50, "nested more than"),
    ],
)
def test_a_bad_formula_is_refused_with_its_line_and_cause(genomes, formula, cause):
    with pytest.raises(InputError, match=f"line 3: the formula of 'X' .*{cause}"):
        metaphylo.with_functions(genomes, {"fine": "K00368", "X": formula})


def test_they_may_name_a_pangenomes_families():
    pangenome = family_dataset({"a": {"tet(A)": 1, "group_7": 1}, "b": {"group_7": 1}})
    own = metaphylo.with_functions(pangenome, pd.Series({"X": 'group_7+"tet(A)"'}))
    assert holders(own) == "a"
    assert metaphylo.table(own, "functions")["methanogenesis"].isna().all()


def test_what_is_unused_is_named(genomes):
    said = reported(metaphylo.with_functions, genomes, {"A": "GH5", "B": "K00368,K99999"})[1]
    assert "cannot decide A" in said.warnings[0] and "No organism shows K99999" in said.warnings[1]


@pytest.mark.filterwarnings("ignore:.*(No organism shows|so few reactions)")
def test_they_come_in_with_the_genomes_and_are_stored(tmp_path, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = (f"{genome}\t{ko}\n" for genome, kos in LISTS.items() for ko in kos)
    (tmp_path / "kos.tsv").write_text("genome\tko\n" + "".join(rows))
    (tmp_path / "mine.tsv").write_text(TABLE)
    cli("import", "kos.tsv", "mine.tsv", "-o", "met.metaphylo")
    cli("import", "kos.tsv", "--functions", "mine.tsv", "-o", "named.metaphylo")
    stored = metaphylo.load("met.metaphylo")
    assert holders(stored, "gas-maker") == "a"
    assert stored.functions == metaphylo.load("named.metaphylo").functions
    assert stored.digest != metaphylo.import_files("kos.tsv").digest
    assert "is in 1 of 3" in cli("module-steps", "Gas maker", "--data", "met.metaphylo").err
    more = Upload("d.txt", "\n".join(LISTS["a"]).encode())
    added = metaphylo.import_files(more, visit=Visit("add", stored))
    assert holders(added, "gas-maker") == "ad"


def test_a_table_alone_describes_the_dataset_in_use_and_a_bad_one_costs_only_itself(genomes):
    alone = Upload("mine.csv", b"My functions\n\nFunction;Formula\nX;K00376\n")
    assert holders(metaphylo.import_files(alone, visit=Visit("describe", genomes))) == "a"
    bad = Upload("bad.csv", b"name,formula\nX,(K00376\n")
    dataset, said = reported(metaphylo.import_files, Upload("d.txt", "\n".join(CORE).encode()), bad)
    assert dataset.ids == ("d",) and "bad.csv, line 2" in " ".join(said.warnings)
