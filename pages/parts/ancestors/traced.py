"""The selection's histories on the chosen tree, each made when it is first needed."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import streamlit as st

from metaphylo.analyses.ancestors.history import History
from metaphylo.analyses.ancestors.observations import NothingToTrace
from metaphylo.analyses.phylogeny.backbone import Backbone
from metaphylo.api import ancestors
from metaphylo.api.results import Result
from metaphylo.model.dataset import Dataset
from pages.parts.frame import link, selection

TITLES = {"modules": "Modules", "reactions": "Reactions", "kos": "Genes (KOs)"}


@dataclass(frozen=True)
class Traced:
    dataset: Dataset
    tree: dict[str, Any]
    """The arguments that choose the tree."""

    @cached_property
    def backbone(self) -> Backbone:
        return ancestors.backbone_of(self.dataset, **self.tree)

    @cached_property
    def kinds(self) -> dict[str, str]:
        has_kos = self.backbone.dataset.kos.listed.any()
        return {kind: title for kind, title in TITLES.items() if has_kos or kind != "kos"}

    def history(self, of: str) -> Result[History]:
        # The session keeps them, because that of a large tree is too big for the engine's memory.
        key = self.dataset.digest, self.backbone.key
        if st.session_state.get("histories", [None])[0] != key:
            st.session_state["histories"] = key, {}
        kept = st.session_state["histories"][1]
        if of not in kept:
            kept[of] = ancestors.history(self.dataset, of, **self.tree)
        return kept[of]

    def histories(self) -> dict[str, History]:
        """Modules first, if any organism has a complete one."""
        found = {}
        for kind in self.kinds:
            with suppress(NothingToTrace):
                found[kind] = self.history(kind).value
        return found

    def node(self, setting: str) -> int | None:
        tree = self.backbone.tree
        return link.read(
            setting, "", lambda t: tree.ancestor(selection.split_ids(t)) if t else None
        )
