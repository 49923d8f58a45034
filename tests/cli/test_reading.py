"""What a person at a terminal reads."""

import re

import pytest

from metaphylo.cli import terminal
from metaphylo.cli.commands import COMMANDS, HEADINGS

GREEN = ("--preset", "green-14")


@pytest.fixture
def at_a_terminal(monkeypatch):
    monkeypatch.setattr(terminal, "is_watched", lambda: True)


def test_help_lists_every_command_under_five_headings(cli):
    sections = cli("--help").out.split("\n\n")[-5:]
    assert [each.splitlines()[0] for each in sections] == [f"{name}:" for name in HEADINGS]
    assert [name for each in sections for name in re.findall(r"\n  (\S+)", each)] == [*COMMANDS]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(cli, name):
    assert COMMANDS[name].summary in cli(name, "--help").out


def test_a_misspelt_command_gets_a_suggestion(cli):
    assert "Did you mean 'traits'" in cli("trait", code=2).err


def test_a_terminal_gets_aligned_columns_and_three_digits(cli, at_a_terminal):
    header, *rows = cli("compare", *GREEN).out.splitlines()
    end = header.index("clade_recovery") + len("clade_recovery")
    exact = cli("compare", *GREEN, "--format", "tsv").out.splitlines()[1:]
    for row, whole in zip(rows, exact, strict=True):
        assert row[:end].split() == [whole.split()[0], f"{float(whole.split()[1]):.3g}"]


def test_a_matrix_at_a_terminal_has_its_names(cli, at_a_terminal):
    lines = cli("distances", "--organisms", "eco,stm", "--method", "jaccard").out.splitlines()
    assert [line.split()[-3:][0] for line in lines[1:]] == ["eco", "stm"]


def test_standard_error_starts_with_the_answer_and_ends_in_a_short_record(cli):
    first, *_, last = cli("traits", "--preset", "traits", "--trait", "Phototroph").err.splitlines()
    assert re.match(r"\d+ findings ", first)
    assert re.match(r"metaphylo=\S+ dataset=[0-9a-f]{12} trait=Phototroph", last)


def test_only_verbose_gives_each_methods_whole_record(cli):
    assert not re.search("[0-9a-f]{64}", cli("compare", *GREEN).err)
    assert len(re.findall("dataset=[0-9a-f]{64}", cli("compare", *GREEN, "--verbose").err)) == 4


def test_a_flag_that_the_result_does_not_use_is_named(cli):
    assert "--shape is not used" in cli("ancestors", *GREEN, "--shape", "circular").err


def test_modules_draws_its_heatmap(cli, tmp_path):
    cli("modules", *GREEN, "-o", tmp_path / "m.png")
    assert (tmp_path / "m.png").read_bytes().startswith(b"\x89PNG")
