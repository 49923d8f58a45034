"""No flag of the command line reaches a page."""

import ast
import re
from pathlib import Path

import metaphylo
from metaphylo.importing.importer import import_inputs
from metaphylo.io.archives import members_of
from pages.parts.frame import controls, show

ENGINE = Path(metaphylo.__file__).parent
PAGES = Path(show.__file__).parents[2]
FLAG = re.compile(r"(?<![\w(-])--[a-z][\w-]*|(?<=\()--[a-z][\w-]*(?=[ )])|(?:option|such as) \w+=")
OF_OTHER_PROGRAMS = {"--output-modes"}


def texts(folder):
    """All strings but docstrings and the command line's own. Drawings' styles have ``var(--x)``."""
    for path in set(folder.rglob("*.py")) - set(folder.glob("cli/**/*.py")):
        nodes = list(ast.walk(ast.parse(path.read_text())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in set(nodes) - docstrings - set(of_options(nodes)):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield re.sub(r"var\(--", "", node.value)


def of_options(nodes):
    """The help and the ``flags`` of each ``Option(…)``."""
    for node in nodes:
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Option":
            named = [each.value for each in node.keywords if each.arg in ("help", "flags")]
            for argument in *node.args[:1], *named:
                yield from ast.walk(argument)


def flags(text):
    return set(FLAG.findall(text)) - OF_OTHER_PROGRAMS


def test_every_flag_in_a_message_has_its_control():
    messages = [text for text in texts(ENGINE) if flags(text)]
    assert messages
    assert not [text for text in messages if flags(show.plain(text).replace("\\", ""))]


def test_every_phrase_is_the_engines_and_every_control_exists():
    of_engine = list(texts(ENGINE))
    labels = {*of_engine, *texts(PAGES)}
    for phrase, on_a_page in controls._PHRASES.items():
        assert any(phrase in text for text in of_engine), phrase
        assert set(re.findall("“(.+?)”", on_a_page)) <= labels


def test_a_question_about_columns_loses_what_there_is_to_type():
    table = b"a\tg1\tK00016\na\tg2\tK00873\nb\ta\tK00873\n"
    (failure,) = import_inputs(members_of([("t.tsv", table), ("good", b"K00016")])).failures
    assert "ignore=1" in str(failure)
    assert "column 1" in (shown := controls.named(str(failure)))
    assert "=" not in shown and "--" not in shown


def test_users_text_stays():
    text = "--keep-small.tsv: no row for --homologs, share=1, x (genome=a or ignore=b)"
    assert controls.named(text) == text
