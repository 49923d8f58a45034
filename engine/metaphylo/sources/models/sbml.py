"""SBML levels 2 and 3, with or without the fbc package.

libSBML is not used: it builds the whole document in native code with no limit on nesting, and
takes several times as long as reading these few elements from a stream.
"""

import re
from collections.abc import Callable

from metaphylo.io.files import File, quoted
from metaphylo.io.xml_stream import Attributes, XmlStream, has_root, without_prefixes
from metaphylo.sources.models.document import (
    MAX_REACTIONS,
    Document,
    Reaction,
    Species,
    genes_in,
    unescaped,
)

NAME = "SBML"
MAX_BYTES = 256 << 20
_ROOT = "sbml"
_RULE = re.compile(r"\s*(?:gene[ _]?(?:association|list)|gpr(?:[ _]association)?)\s*:", re.I)
_BOUNDS = {
    "LOWER_BOUND": "lower",
    "UPPER_BOUND": "upper",
    "lowerFluxBound": "lower",
    "upperFluxBound": "upper",
    "greaterEqual": "lower",
    "lessEqual": "upper",
}


def recognises(file: File) -> bool:
    return has_root(file, _ROOT)


def read(file: File) -> Document:
    file.check_size(MAX_BYTES, f"a {NAME} model")
    parser = _Parser(file)
    parser.parse()
    return parser.document()


class _Parser:
    def __init__(self, file: File) -> None:
        self.file, self.xml = file, XmlStream(file)
        self.name = ""
        self.has_compartments = False
        self.species: dict[str, Species] = {}
        self.reactions: dict[str, Reaction] = {}
        self.parameters: dict[str, str] = {}
        self.gene_labels: dict[str, str] = {}
        self.reaction: Reaction | None = None
        self.links: list[str] | None = None
        """Of the species or reaction being read."""
        self.side: list[str] | None = None
        self.is_identity = True
        self.text: list[str] = []
        # The parts of a model may come in any order, so references are followed at the end.
        self.sides: list[tuple[int, Reaction, list[Species], list[str]]] = []
        self.named_bounds: list[tuple[int, Reaction, str, str]] = []
        self.listed_bounds: list[Attributes] = []

    def parse(self) -> None:
        starts: dict[str, Callable[[Attributes], object]] = {
            "sbml": self.start_sbml,
            "model": self.start_model,
            "submodel": self.refuse_submodel,
            "compartment": self.start_compartment,
            "species": self.start_species,
            "reaction": self.start_reaction,
            "listOfReactants": lambda _: self.start_side("substrates"),
            "listOfProducts": lambda _: self.start_side("products"),
            "speciesReference": self.start_participant,
            "parameter": self.start_parameter,
            "localParameter": self.start_parameter,
            "fluxBound": self.start_flux_bound,
            "geneProduct": self.start_gene,
            "geneProductRef": self.start_gene_reference,
            "notes": lambda _: self.xml.send_text_to(self.text.append),
            "li": self.start_link,
            "hasPart": self.start_relatives,
            "isPartOf": self.start_relatives,
        }
        ends: dict[str, Callable[[], object]] = {
            "species": self.end_item,
            "reaction": self.end_item,
            "notes": self.end_notes,
            "hasPart": self.end_relatives,
            "isPartOf": self.end_relatives,
        }
        ends |= dict.fromkeys(("p", "div", "br", "tr"), lambda: self.text.append("\n"))
        self.xml.parse(_ROOT, starts, ends)

    def document(self) -> Document:
        file = self.file
        for line, reaction, side, ids in self.sides:
            for id_ in ids:
                if id_ not in self.species:
                    raise file.error(
                        f"the reaction {quoted(reaction.id)} names the species {quoted(id_)}, "
                        "which is not declared",
                        line,
                    )
                side.append(self.species[id_])
        for line, reaction, bound, parameter in self.named_bounds:
            if parameter not in self.parameters:
                raise file.error(
                    f"a flux bound of {quoted(reaction.id)} names the parameter "
                    f"{quoted(parameter)}, which does not exist"
                    + ("" if self.has_compartments else "; and no compartments are declared"),
                    line,
                )
            _set_bound(reaction, bound, self.parameters[parameter])
        for attributes in self.listed_bounds:
            bounded = self.reactions.get(attributes.get("reaction", ""))
            if bounded and (end := _BOUNDS.get(attributes.get("operation", ""))):
                _set_bound(bounded, end, attributes.get("value", ""))
        for reaction in self.reactions.values():
            labels = (self.gene_labels.get(id_) or unescaped(id_, "G_") for id_ in reaction.genes)
            reaction.genes = [label for label in labels if genes_in(label)]
        return Document(NAME, self.name, [*self.species.values()], [*self.reactions.values()])

    def start_sbml(self, attributes: Attributes) -> None:
        if attributes.get("level", "").strip() == "1":
            raise self.xml.error("SBML level 1 is not read; save the model as level 2 or 3")

    def start_model(self, attributes: Attributes) -> None:
        self.name = self.name or attributes.get("name", "")

    def refuse_submodel(self, attributes: Attributes) -> None:
        raise self.xml.error("the model is composed of submodels; flatten it first")

    def start_compartment(self, attributes: Attributes) -> None:
        self.has_compartments = True

    def start_species(self, attributes: Attributes) -> None:
        if id_ := self.new_id("species", attributes, self.species):
            name, compartment = attributes.get("name", ""), attributes.get("compartment", "")
            self.species[id_] = species = Species(unescaped(id_, "M_"), name, compartment)
            self.links = species.links

    def start_reaction(self, attributes: Attributes) -> None:
        if not (id_ := self.new_id("reaction", attributes, self.reactions)):
            return
        reversible = attributes.get("reversible", "").strip().lower() not in ("false", "0")
        reaction = Reaction(unescaped(id_, "R_"), attributes.get("name", ""), reversible)
        self.reactions[id_] = self.reaction = reaction
        self.links = reaction.links
        for name, value in attributes.items():
            if name == "sboTerm":
                reaction.links.append(value)
            elif name.endswith("FluxBound") and (bound := _BOUNDS.get(name.rpartition(":")[2])):
                self.named_bounds.append((self.xml.line, reaction, bound, value.strip()))

    def new_id(
        self, what: str, attributes: Attributes, known: dict[str, Species] | dict[str, Reaction]
    ) -> str:
        """Nothing for an element of that name inside another's annotation."""
        if self.links is not None:
            return ""
        id_ = attributes.get("id", "").strip()
        if not id_:
            raise self.xml.error(f"a {what} has no id")
        if what == "reaction" and id_ in known:
            raise self.xml.error(f"two reactions have the id {quoted(id_)}")
        if len(known) >= MAX_REACTIONS:
            raise self.xml.error(f"more than {MAX_REACTIONS:,} reactions or species")
        return id_

    def end_item(self) -> None:
        self.reaction = self.links = self.side = None

    def start_side(self, name: str) -> None:
        if self.reaction:
            self.side = []
            side = getattr(self.reaction, name)
            self.sides.append((self.xml.line, self.reaction, side, self.side))

    def start_participant(self, attributes: Attributes) -> None:
        if self.side is not None and attributes.get("stoichiometry") not in ("0", "0.0"):
            self.side.append(attributes.get("species", "").strip())

    def start_parameter(self, attributes: Attributes) -> None:
        id_ = attributes.get("id", "")
        if not self.reaction:
            self.parameters[id_.strip()] = attributes.get("value", "")
        elif id_ in _BOUNDS:
            _set_bound(self.reaction, _BOUNDS[id_], attributes.get("value", ""))

    def start_flux_bound(self, attributes: Attributes) -> None:
        self.listed_bounds.append(without_prefixes(attributes))

    def start_gene(self, attributes: Attributes) -> None:
        attributes = without_prefixes(attributes)
        self.gene_labels[attributes.get("id", "")] = unescaped(attributes.get("label", ""), "G_")

    def start_gene_reference(self, attributes: Attributes) -> None:
        if self.reaction:
            self.reaction.genes += (v for k, v in attributes.items() if k.endswith("geneProduct"))

    def start_link(self, attributes: Attributes) -> None:
        if self.links is not None and self.is_identity:
            self.links += attributes.values()

    def start_relatives(self, attributes: Attributes) -> None:
        """The links that follow name parts or wholes, not the thing itself."""
        self.is_identity = False

    def end_relatives(self) -> None:
        self.is_identity = True

    def end_notes(self) -> None:
        self.xml.send_text_to(None)
        lines = "".join(self.text).split("\n")
        self.text.clear()
        for line in lines if self.links is not None else ():
            if self.reaction and (rule := _RULE.match(line)):
                self.reaction.genes += genes_in(line[rule.end() :])
            elif ":" in line and self.links is not None:
                self.links.append(line.strip())


def _set_bound(reaction: Reaction, bound: str, value: str) -> None:
    """A parameter may get its value from a formula; the reaction's own flag then decides."""
    try:
        setattr(reaction, bound, float(value))
    except ValueError:
        setattr(reaction, bound, None)
