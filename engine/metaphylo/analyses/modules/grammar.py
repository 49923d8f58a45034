"""Reading the definition of a module or a function.

A space joins steps, a comma alternatives and ``+`` the subunits of a complex. ``-`` marks what is
optional and ``--`` a step with no known gene; neither counts. To KEGG's signs we add ``!`` for a
key step and ``~`` for what must be absent, and the words "or", "and" and "not".
"""

import re
from collections.abc import Callable

from metaphylo.analyses.modules.formulas import Formula, Group, fewest_terms, group
from metaphylo.errors import InputError

MOST_TOKENS = 2000
DEEPEST = 30
_ID = r'"[^"]+"|(?:EC:? ?)?\d+(?:\.(?:n?\d+|-)){3}|\w[\w.:]*'
_TOKEN = re.compile(rf"{_ID}|--|[-+,()!~]|\s+|.", re.IGNORECASE | re.DOTALL)
_WORDS = {"or": ",", "and": "and", "not": "~"}
_JOINTS = (",", "+", "and")


def parse(definition: str, term: Callable[[str], Formula] = str) -> Formula:
    """The parts that count. ``term`` gives what an id stands for, such as a module's formula."""
    tokens = _tokens(definition)[::-1]

    def taken(token: str) -> bool:
        return tokens[-1:] == [token] and bool(tokens.pop())

    def listed(sign: str, part: Callable[[], Formula | None]) -> Formula | None:
        parts = [part()]
        while taken(sign):
            parts.append(part())
        return group("steps" if sign == " " else "alternatives", parts)

    def required(depth: int) -> Formula | None:
        parts = [subunits(depth)]
        while taken("and"):
            parts.append(subunits(depth))
        return group("steps", [_key(part) for part in parts]) if parts[1:] else parts[0]

    def subunits(depth: int) -> Formula | None:
        parts = [] if tokens[-1:] == ["-"] else [atom(depth)]
        while tokens[-1:] in (["+"], ["-"]):
            essential = tokens.pop() == "+"
            parts += [atom(depth)] * essential
        return group("subunits", parts)

    def atom(depth: int) -> Formula | None:
        if not tokens:
            raise InputError("it ends where an id should follow")
        if depth > DEEPEST:
            raise InputError(f"its brackets are nested more than {DEEPEST} deep")
        if (token := tokens.pop()) == "!":
            return _key(atom(depth + 1))
        if token == "~":
            return (inner := atom(depth + 1)) and Group("without", (inner,))
        if token == "(":
            inner = listed(",", lambda: listed(" ", lambda: required(depth + 1)))
            if not taken(")"):
                raise InputError(_misplaced(tokens[-1]) if tokens else "a bracket is not closed")
            return inner
        if token != "--" and (token == "and" or not re.fullmatch(_ID, token, re.IGNORECASE)):
            raise InputError(f"it has {token!r} where an id should stand")
        return None if token == "--" else term(token.strip('"'))

    # Outside all brackets KEGG cuts at spaces first; inside them, at commas.
    formula = listed(" ", lambda: listed(",", lambda: required(0)))
    if tokens:
        raise InputError(_misplaced(tokens[-1]))
    if formula is None or not fewest_terms(formula):
        raise InputError("it can be met without any gene")
    return formula


def _tokens(definition: str) -> list[str]:
    """A space is kept only where it joins two steps: M01062 has "(K01919 )"."""
    found = _TOKEN.findall(definition.strip())
    if len(found) > MOST_TOKENS:
        raise InputError(f"it has more than {MOST_TOKENS:,} parts")
    tokens = [" " if each.isspace() else _WORDS.get(each.lower(), each) for each in found]
    return [
        token
        for at, token in enumerate(tokens)
        if token != " "
        or not (tokens[at - 1] in (*_JOINTS, "(", "!", "~") or tokens[at + 1] in (*_JOINTS, ")"))
    ]


def _key(formula: Formula | None) -> Formula | None:
    if formula is None or (isinstance(formula, Group) and formula.kind in ("key", "without")):
        return formula
    return Group("key", (formula,))


def _misplaced(token: str) -> str:
    if token == ")":
        return "it closes a bracket that was not opened"
    return f"it has {token!r} where a space, a comma or + should stand"
