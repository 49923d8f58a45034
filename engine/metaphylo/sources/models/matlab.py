"""Models that the COBRA Toolbox and RAVEN save in MATLAB's format."""

import io
import struct
import zlib
from typing import Any

import numpy as np

from metaphylo.errors import InputError
from metaphylo.io.files import File
from metaphylo.sources.models.document import MAX_REACTIONS, Document, Reaction, Species, genes_in

NAME = "MATLAB model"
MAX_BYTES = 256 << 20
_HEADER_BYTES, _COMPRESSED = 128, 15
_LINKS = {
    "met": {"KEGGID": "kegg", "BiGGID": "bigg", "SEEDID": "seed", "MetaCycID": "metacyc"},
    "rxn": {"KEGGID": "kegg", "BiGGID": "bigg", "SEEDID": "seed", "ECNumbers": "ec"},
}


def recognises(file: File) -> bool:
    return file.content.startswith(b"MATLAB ") and b"MAT-file" in file.content[:32]


def read(file: File) -> Document:
    if file.content.startswith(b"MATLAB 7.3"):
        raise file.error("saved as MATLAB 7.3; save it with save(..., '-v7'), or as SBML")
    try:
        _check_size(file)
        return _document(_model(file))
    except InputError:
        raise
    except Exception as error:  # SciPy passes on whatever its parts raise
        raise file.error("the MATLAB file is damaged, or its model's fields do not fit") from error


def _check_size(file: File) -> None:
    """Before SciPy unpacks it."""
    order = "<" if file.content[126:128] == b"IM" else ">"
    place, size = _HEADER_BYTES, 0
    while place + 8 <= len(file.content):
        kind, length = struct.unpack_from(f"{order}II", file.content, place)
        element = file.content[place + 8 : (place := place + 8 + length)]
        if kind == _COMPRESSED:
            element = zlib.decompressobj().decompress(element, MAX_BYTES + 1)
        if (size := size + len(element)) > MAX_BYTES:
            raise file.error(f"holds more than {MAX_BYTES >> 20} MB, the limit for a model")


def _model(file: File) -> dict[str, Any]:
    from scipy.io import loadmat

    variables = loadmat(io.BytesIO(file.content), simplify_cells=True).values()
    models = [v for v in variables if isinstance(v, dict) and v.keys() >= {"rxns", "mets", "S"}]
    if len(models) != 1:
        raise file.error(f"holds {len(models)} models with the fields rxns, mets and S; expected 1")
    if max(np.size(models[0]["rxns"]), np.size(models[0]["mets"])) > MAX_REACTIONS:
        raise file.error(f"more than {MAX_REACTIONS:,} reactions or metabolites")
    return models[0]


def _document(model: dict[str, Any]) -> Document:
    from scipy.sparse import csc_array, issparse

    mets, rxns = _texts(model, "mets"), _texts(model, "rxns")
    given = model["S"] if issparse(model["S"]) else np.reshape(model["S"], (len(mets), len(rxns)))
    matrix = csc_array(given)
    matrix.check_format(full_check=True)
    species = [
        Species(id_, name, compartment, links)
        for id_, name, compartment, links in zip(
            mets,
            _texts(model, "metNames", len(mets)),
            _compartments(model, mets),
            _links(model, "met", len(mets)),
            strict=True,
        )
    ]
    bounds = (np.ravel(model.get(key, [None] * len(rxns))).tolist() for key in ("lb", "ub"))
    names, rules = (_texts(model, key, len(rxns)) for key in ("rxnNames", "grRules"))
    rows = zip(rxns, names, *bounds, rules, _links(model, "rxn", len(rxns)), strict=True)
    reactions = []
    for column, (id_, name, lower, upper, rule, links) in enumerate(rows):
        part = slice(*matrix.indptr[column : column + 2])
        members, amounts = matrix.indices[part], matrix.data[part]
        left, right = (
            [species[row] for row in members[side]] for side in (amounts < 0, amounts > 0)
        )
        reactions.append(
            Reaction(id_, name, False, left, right, lower, upper, genes_in(rule), links)
        )
    titles = (model.get(key) for key in ("modelName", "name"))
    return Document(NAME, next((t for t in titles if isinstance(t, str)), ""), species, reactions)


def _texts(model: dict[str, Any], key: str, count: int = 0) -> list[str]:
    """A cell array of texts. MATLAB writes an empty one as an empty array."""
    values = [model[key]] if isinstance(model.get(key), str) else model.get(key, [""] * count)
    return [value.strip() if isinstance(value, str) else "" for value in values] or [""] * count


def _compartments(model: dict[str, Any], mets: list[str]) -> list[str]:
    """RAVEN numbers them, and the COBRA Toolbox ends each id in one."""
    if "metComps" in model and "comps" in model:
        return [_texts(model, "comps")[int(n) - 1] for n in np.ravel(model["metComps"])]
    return [
        id_.rpartition("[")[2][:-1] if id_.endswith("]") else id_.rpartition("_")[2] * ("_" in id_)
        for id_ in mets
    ]


def _links(model: dict[str, Any], prefix: str, count: int) -> list[list[str]]:
    links: list[list[str]] = [[] for _ in range(count)]
    fields = {f"{prefix}{key}": database for key, database in _LINKS[prefix].items()}
    for key, database in (fields | ({"eccodes": "ec"} if prefix == "rxn" else {})).items():
        for own, text in zip(links, _texts(model, key, count), strict=False):
            own += [f"{database}:{id_}" for id_ in genes_in(text)]
    for own, miriam in zip(links, model.get(f"{prefix}Miriams", ()), strict=False):
        if isinstance(miriam, dict):
            pairs = zip(_texts(miriam, "name"), _texts(miriam, "value"), strict=False)
            own += [f"{name}/{value}" for name, value in pairs]
    return links
