"""The selection on the chosen tree: what the page's sections ask `ancestors` about."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

import metaphylo
from metaphylo import Dataset
from metaphylo.api.ancestors import node_titles
from metaphylo.api.arguments import kind_of
from metaphylo.api.backbone import Backbone, backbone_of
from metaphylo.api.histories import traceable
from metaphylo.api.tables import kinds_in
from pages.parts.frame import link, selection

ABILITIES = ("functions", "modules")
"""The kinds that say what an organism can do, and that have steps as their evidence."""


@dataclass(frozen=True)
class Traced:
    dataset: Dataset
    tree: dict[str, Any]
    """The arguments that choose the tree."""
    share: float
    """How much of a module or function an organism must have."""
    clade: int = 0
    """The node to which the whole page keeps."""

    @cached_property
    def backbone(self) -> Backbone:
        return backbone_of(self.dataset, **self.tree)

    @cached_property
    def kinds(self) -> dict[str, str]:
        """Functions first. Functions and modules only if some organism has one."""
        every = kinds_in(self.backbone.dataset)
        held = [kind for kind in ABILITIES if kind in every and self.ids(kind)]
        return {kind: every[kind] for kind in (*held, *(k for k in every if k not in ABILITIES))}

    def ids(self, kind: str) -> Collection[str]:
        """Those that can be traced."""
        return traceable(self.backbone, kind, self.share).position

    def gene_kind(self, chosen: str) -> str:
        """Functions and modules are read from KOs, where all organisms have them."""
        if chosen not in ABILITIES:
            return chosen
        has_kos = self.dataset.families["kos"].annotated.all()
        return "kos" if has_kos else kind_of(self.dataset, None)

    @property
    def first_kind(self) -> str:
        return "functions" if "functions" in self.kinds else kind_of(self.dataset, None)

    @property
    def scope(self) -> dict[str, Any]:
        """The arguments that choose the tree, and the part of it."""
        return self.tree | ({"within": self.backbone.names[self.clade]} if self.clade else {})

    def table(self, table: str, of: str, node: int | None = None, **more: Any) -> pd.DataFrame:
        where = self.scope if node is None else self.tree | {"node": self.backbone.names[node]}
        return metaphylo.ancestors(
            self.dataset, table, of=of, module_share=self.share, **where, **more
        )

    def tables(self, table: str, chosen: str, node: int) -> dict[str, pd.DataFrame]:
        """For functions, unless modules are chosen; then for genes or reactions."""
        abilities = [kind for kind in (chosen, *self.kinds) if kind in ABILITIES]
        kinds = [*abilities[:1], self.gene_kind(chosen)]
        return {kind: self.table(table, kind, node) for kind in kinds}

    def title(self, node: int) -> str:
        return node_titles(self.backbone, [node])[0]

    def node(self, setting: str) -> int | None:
        tree = self.backbone.tree
        return link.read(
            setting, "", lambda t: tree.ancestor(selection.split_ids(t)) if t else None
        )
