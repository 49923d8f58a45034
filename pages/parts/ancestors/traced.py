"""The selection on the chosen tree: what the page's sections ask `ancestors` about."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

import metaphylo
from metaphylo import Dataset
from metaphylo.api.ancestors import NothingToTrace
from metaphylo.api.backbone import Backbone, backbone_of
from metaphylo.api.tables import kinds_in
from pages.parts.frame import link, selection


@dataclass(frozen=True)
class Traced:
    dataset: Dataset
    tree: dict[str, Any]
    """The arguments that choose the tree."""

    @cached_property
    def backbone(self) -> Backbone:
        return backbone_of(self.dataset, **self.tree)

    @cached_property
    def kinds(self) -> dict[str, str]:
        return {k: title for k, title in kinds_in(self.backbone.dataset).items() if k != "enzymes"}

    def table(self, table: str, of: str, node: int | None = None, **more: Any) -> pd.DataFrame:
        name = None if node is None else self.backbone.names[node]
        return metaphylo.ancestors(self.dataset, table, of=of, node=name, **more, **self.tree)

    def tables(self, table: str, node: int | None = None) -> dict[str, pd.DataFrame]:
        """For each kind; modules first, if any organism has one."""
        found = {}
        for kind in self.kinds:
            with suppress(NothingToTrace):
                found[kind] = self.table(table, kind, node)
        return found

    def node(self, setting: str) -> int | None:
        tree = self.backbone.tree
        return link.read(
            setting, "", lambda t: tree.ancestor(selection.split_ids(t)) if t else None
        )
