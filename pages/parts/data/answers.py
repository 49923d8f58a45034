"""What the visitor has said about the dropped files.

Streamlit forgets a widget's value once it is not drawn, as on another tab, so they are kept here.
"""

import secrets
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st


@dataclass
class Answers:
    given: dict[Hashable, Any] = field(default_factory=dict)
    keys: dict[Hashable, str] = field(default_factory=dict)

    def get(self, question: Hashable, default: Any) -> Any:
        return self.given.get(question, default)

    def tied(self, question: Hashable, offer: Hashable = None) -> dict[str, Any]:
        """A widget's arguments. It is a new widget whenever its ``offer`` of options is new."""
        key = self.keys.setdefault((question, offer), f"answer-{secrets.token_hex(6)}")

        def changed() -> None:
            self.given[question] = st.session_state[key]

        return {"key": key, "on_change": changed}

    def choice(
        self, question: Hashable, label: str, titles: dict[Any, str], default: Any, **more: Any
    ) -> Any:
        value = self.get(question, default)
        index = list(titles).index(value) if value in titles else None
        tied = self.tied(question, tuple(titles.items()))
        return st.selectbox(label, list(titles), index, titles.__getitem__, **tied, **more)

    def tick(self, question: Hashable, label: str, default: bool = False) -> bool:
        return st.checkbox(label, self.get(question, default), **self.tied(question, default))

    def text(self, question: Hashable, label: str, **more: Any) -> str:
        return st.text_input(label, self.get(question, ""), **self.tied(question), **more) or ""
