"""The methods and their options. Every interface reads this list, and it imports no kernel."""

import importlib
import math
import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from metaphylo.errors import InputError, one_of

Value = bool | float
_TRUTH = {"true": True, "yes": True, "on": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "0": False}


@dataclass(frozen=True)
class Option:
    """A switch, or a number from ``least`` to 1."""

    name: str
    title: str
    default: Value
    help: str
    least: float = 0.0
    published: Value | None = None
    """The paper's value, where the default is another."""

    def parse(self, given: object) -> Value:
        text = str(given).strip().lower()
        if isinstance(self.default, bool):
            if text not in _TRUTH:
                raise InputError(f"The option {self.name} is true or false, not {given!r}")
            return _TRUTH[text]
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not self.least <= number <= 1:
            raise InputError(
                f"The option {self.name} is a number from {self.least:g} to 1, not {given!r}"
            )
        return number


@dataclass(frozen=True)
class Method:
    """A method is the module ``metaphylo.methods.<name>``.

    It has ``distances(view, seed, **options)`` and ``explain_pair(view, a, b, seed, **options)``.
    If ``pairwise``, a pair's distance does not depend on the rest of the selection, and it also
    has ``between(view, rows, **options)``.
    """

    name: str
    title: str
    summary: str
    view: str
    pairwise: bool
    options: tuple[Option, ...] = ()
    weights: tuple[str, ...] = ()
    """The options of which at least one must be above 0."""
    builder: str = "nj"
    shows_lengths: bool = True
    seeded: bool = False
    citation: str = ""
    single_precision_above: float = math.inf
    """The number of organisms above which its matrix is float32, to take half the memory."""
    trusted_support: float | None = None
    """The jackknife support from which nine in ten splits were right (docs/accuracy.md)."""

    @property
    def published(self) -> dict[str, Value]:
        """The options that make it the paper's method."""
        return {each.name: each.published for each in self.options if each.published is not None}

    @property
    def support_legend(self) -> str:
        if self.trusted_support is None:
            return "No dot is filled: in tests, even full support was often wrong"
        level = f"{100 * self.trusted_support:.0f}" + " or more" * (self.trusted_support < 1)
        return f"Support of {level}: nine in ten such branches were right in tests"

    @property
    def module(self) -> Any:
        return importlib.import_module(f"metaphylo.methods.{self.name}")

    @property
    def view_type(self) -> Any:
        return pkgutil.resolve_name(f"metaphylo.model.{self.view}")

    def settle(self, given: Mapping[str, object]) -> dict[str, Value]:
        """All of the method's options: the given ones checked, the rest at their defaults."""
        known = {option.name: option for option in self.options}
        if unknown := sorted(given.keys() - known.keys()):
            advice = f"its options are {', '.join(known)}" if known else "it has none"
            owners = {option.name: method.name for method in _ALL for option in method.options}
            if owner := owners.get(unknown[0]):
                advice = f"it belongs to the method {owner}, so choose that method"
            raise InputError(f"{self.title} has no option {unknown[0]!r}; {advice}")
        settled = {name: each.parse(given.get(name, each.default)) for name, each in known.items()}
        if self.weights and not any(settled[name] for name in self.weights):
            raise InputError(
                f"{self.title}'s weights are all 0, so it has nothing to compare reactions by. "
                "Set at least one of them above 0."
            )
        return settled


_ALL = (
    Method(
        "mmal",
        "MMAL",
        "Aligns each pathway across the organisms and compares its functional modules.",
        view="pathway_graphs:PathwayGraphs",
        pairwise=False,
        options=(
            Option("enzyme_weight", "Weight of enzymes", 0.4, "Of EC numbers, in the alignment."),
            Option("input_weight", "Weight of substrates", 0.3, "Of the substrates' structures."),
            Option("output_weight", "Weight of products", 0.3, "Of the products' structures."),
            Option(
                "all_modules",
                "Score all modules",
                False,
                "The paper scores only the largest module of each pathway.",
            ),
            Option(
                "share",
                "Share of organisms that must have a pathway",
                0.5,
                "The paper's rule is 1, under which one reduced genome removes most pathways.",
                least=0.05,
                published=1.0,
            ),
        ),
        weights=("enzyme_weight", "input_weight", "output_weight"),
        # Even identical organisms are far apart, which lengthens every tip.
        shows_lengths=False,
        seeded=True,
        trusted_support=1.0,
        citation="Huang Y, Zhong C, Lin HX, Wang J, Peng Y. Reconstructing phylogeny by aligning "
        "multiple metabolic pathways using functional module mapping. Molecules 23(2):486, 2018.",
    ),
    Method(
        "rdl",
        "RDL",
        "Counts the bits needed to describe one compound graph given the other.",
        view="views:CompoundGraphs",
        pairwise=True,
        options=(
            Option(
                "stage3",
                "Describe new compounds by similar ones (stage 3)",
                True,
                "Turning this off is the paper's shortcut.",
            ),
        ),
        citation="Chor B, Tuller T. Biological networks: comparison, conservation, and "
        "evolutionary trees. RECOMB 2006.",
    ),
    Method(
        "jaccard",
        "Jaccard",
        "The share of two organisms' reactions, or else genes, that only one has: the baseline.",
        view="views:ReactionSets",
        pairwise=True,
    ),
    Method(
        "weighted",
        "Weighted",
        "Compares gene families or reactions. Those that close organisms agree on count most.",
        view="views:CharacterSets",
        pairwise=False,
        builder="bme",
        single_precision_above=4000,
        trusted_support=0.99,
    ),
)
METHODS = {method.name: method for method in _ALL}


def method_named(name: str) -> Method:
    return METHODS[one_of(METHODS, name, "method")]
