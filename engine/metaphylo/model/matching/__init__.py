"""From what a user wrote, in a tree, a table or a list, to organisms."""

from metaphylo.model.matching.matcher import Matcher, Renames
from metaphylo.model.matching.matches import Matches

__all__ = ["Matcher", "Matches", "Renames"]
