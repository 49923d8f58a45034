"""KGML, the XML of KEGG's pathway maps."""

from metaphylo.sources.kgml.reading import NAME, PathwayMap, parse, read, recognises

__all__ = ["NAME", "PathwayMap", "parse", "read", "recognises"]
