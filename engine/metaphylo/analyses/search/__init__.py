"""The one search behind all pages and commands: ids, gene symbols, EC numbers and words."""

from metaphylo.analyses.search.finding import Found, Match, find

__all__ = ["Found", "Match", "find"]
