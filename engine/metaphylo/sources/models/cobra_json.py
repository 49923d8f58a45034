"""Models in the JSON of COBRApy and BiGG."""

import json
import re
from typing import Any

import msgspec

from metaphylo.io.files import File, printable, quoted
from metaphylo.sources.models.document import (
    MAX_REACTIONS,
    Document,
    Reaction,
    Species,
    genes_in,
    unescaped,
)

NAME = "COBRA JSON"
MAX_BYTES = 64 << 20
_LIST = re.compile(rb'"(reactions|metabolites|genes)"\s*:\s*\[\s*[{\]]')


class _Entry(msgspec.Struct):
    id: str
    name: str | None = None
    annotation: dict[str, Any] | list[tuple[str, Any]] | None = None
    notes: Any = None

    def links(self) -> list[str]:
        notes = self.notes if isinstance(self.notes, dict) else {}
        return [
            f"{database}:{id_}"
            for database, ids in (notes | dict(self.annotation or {})).items()
            for id_ in (ids if isinstance(ids, list) else [ids])
            if isinstance(id_, str)
        ]


class _Metabolite(_Entry):
    compartment: str | None = None


class _Reaction(_Entry, kw_only=True):
    metabolites: dict[str, float]
    lower_bound: float | None = None
    upper_bound: float | None = None
    gene_reaction_rule: str | None = None


class _Model(msgspec.Struct):
    metabolites: list[_Metabolite]
    reactions: list[_Reaction]
    name: str | None = None


def recognises(file: File) -> bool:
    head = file.head.lstrip(b"\xef\xbb\xbf \t\r\n")
    found = _LIST.search(head) if head.startswith(b"{") else None
    # Other programs' JSON has genes too.
    return bool(found and (found[1] != b"genes" or b'"metabolites"' in file.content))


def read(file: File) -> Document:
    model = _parsed(file)
    species = {
        each.id: Species(
            unescaped(each.id, "M_"), each.name or "", each.compartment or "", each.links()
        )
        for each in model.metabolites
    }
    reactions = []
    for each in model.reactions:
        if unknown := each.metabolites.keys() - species.keys():
            raise file.error(
                f"the reaction {quoted(each.id)} names the metabolite {quoted(min(unknown))}, "
                "which is not declared"
            )
        reactions.append(
            Reaction(
                unescaped(each.id, "R_"),
                each.name or "",
                False,
                [species[id_] for id_, amount in each.metabolites.items() if amount < 0],
                [species[id_] for id_, amount in each.metabolites.items() if amount > 0],
                each.lower_bound,
                each.upper_bound,
                genes_in(each.gene_reaction_rule or ""),
                each.links(),
            )
        )
    return Document(NAME, model.name or "", [*species.values()], reactions)


def _parsed(file: File) -> _Model:
    file.check_size(MAX_BYTES, f"a {NAME} model")
    text = file.text()
    try:
        # Python's own parser, because bounds are often written as Infinity.
        model = msgspec.convert(json.loads(text), _Model, strict=False)
    except json.JSONDecodeError as error:
        raise file.error(f"broken JSON: {error.msg.lower()}", error.lineno) from error
    except RecursionError as error:
        raise file.error("the JSON is nested too deeply") from error
    except (msgspec.ValidationError, ValueError) as error:
        raise file.error(f"not a COBRA model: {printable(str(error))}") from error
    if max(len(model.reactions), len(model.metabolites)) > MAX_REACTIONS:
        raise file.error(f"more than {MAX_REACTIONS:,} reactions or metabolites")
    return model
