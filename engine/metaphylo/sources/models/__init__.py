"""Metabolic models in SBML and COBRA JSON. docs/data/models.md describes what is read."""

from metaphylo.io.files import File
from metaphylo.sources.models import cobra_json, sbml
from metaphylo.sources.models.assembly import dataset_from_models
from metaphylo.sources.models.reduction import Model, reduced

__all__ = ["Model", "dataset_from_models", "read", "recognises"]


def recognises(file: File) -> bool:
    return sbml.recognises(file) or cobra_json.recognises(file)


def read(file: File) -> list[Model]:
    return [reduced(file, sbml.read(file) if sbml.recognises(file) else cobra_json.read(file))]
