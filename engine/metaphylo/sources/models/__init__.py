"""Metabolic models in SBML, COBRA JSON and MATLAB files, as docs/data/models.md describes."""

from metaphylo.io.files import File
from metaphylo.sources.models import cobra_json, matlab, sbml
from metaphylo.sources.models.assembly import dataset_from_models
from metaphylo.sources.models.reduction import Model, reduced

__all__ = ["Model", "dataset_from_models", "read", "recognises"]


_READERS = sbml, cobra_json, matlab


def recognises(file: File) -> bool:
    return any(reader.recognises(file) for reader in _READERS)


def read(file: File) -> list[Model]:
    reader = next((each for each in _READERS if each.recognises(file)), cobra_json)
    return [reduced(file, reader.read(file))]
