"""The atlas's catalogue: every KEGG reaction that has a KO, or main compounds in ModelSEED."""

from collections.abc import Iterator, Mapping

from metaphylo.model import structures
from metaphylo.model.catalogue import Catalogue, Step

from . import names, reactions
from .catalysts import Catalysts
from .modelseed import Biochemistry, Row


def build_catalogue(seed: Biochemistry, catalysts: Catalysts) -> Catalogue:
    """Its names and structures cover all KEGG ids in ModelSEED, also those in no step."""
    steps: list[Step] = []
    pathway_names: dict[str, str] = {}
    reaction_names = {}
    for reaction, entries in reactions.entries_by_reaction(seed).items():
        if name := names.reaction_name(_reaction_name_candidates(entries, seed)):
            reaction_names[reaction] = name
        if main := reactions.main_compounds_of(entries, seed):
            pathways = reactions.pathways(entries, seed)
            pathway_names |= pathways
            steps += (
                Step.of(
                    pathway=pathway,
                    reactions=[reaction],
                    enzymes=catalysts.enzymes.get(reaction, ()),
                    orthologs=catalysts.orthologs.get(reaction, ()),
                    **main._asdict(),
                )
                for pathway in pathways or [""]
            )
    # Complex I is one of these. They count as reactions, but give a network no edge.
    steps += (
        Step.of(
            reactions=[reaction],
            enzymes=catalysts.enzymes.get(reaction, ()),
            orthologs=catalysts.orthologs[reaction],
            substrates=(),
            products=(),
            reversible=False,
        )
        for reaction in catalysts.with_own_kos - {step.reactions[0] for step in steps}
    )

    compound_names: dict[str, str] = {}
    smiles: dict[str, str] = {}
    for compound, entry in _compound_entries(seed):
        if name := names.compound_name(entry["name"], seed.compound_synonyms.get(entry["id"], [])):
            compound_names.setdefault(compound, name)
        if entry["smiles"] not in ("", "null"):
            smiles.setdefault(compound, entry["smiles"])
    fingerprints = structures.fingerprints(_uncharged(smiles))
    return Catalogue(
        tuple(sorted(steps)), pathway_names, reaction_names, compound_names, fingerprints
    )


def _reaction_name_candidates(entries: list[Row], seed: Biochemistry) -> Iterator[str]:
    yield from (entry["name"] for entry in entries)
    for entry in entries:
        yield from seed.reaction_synonyms.get(entry["id"], ())


def _compound_entries(seed: Biochemistry) -> Iterator[tuple[str, Row]]:
    """(KEGG compound, ModelSEED entry), current entries before obsolete ones."""
    kegg = seed.compound_aliases["KEGG"]
    for seed_id in sorted(kegg, key=lambda id_: (seed.compounds[id_]["is_obsolete"], id_)):
        for compound in kegg[seed_id]:
            yield compound, seed.compounds[seed_id]


def _uncharged(smiles: Mapping[str, str]) -> dict[str, str]:
    """ModelSEED gives ions at pH 7; KEGG, whose structures users import, gives neutral forms."""
    from rdkit import Chem, rdBase
    from rdkit.Chem.MolStandardize.rdMolStandardize import Uncharger

    uncharger = Uncharger()
    with rdBase.BlockLogs():
        return {
            compound: Chem.MolToSmiles(uncharger.uncharge(molecule))
            for compound, text in smiles.items()
            if (molecule := Chem.MolFromSmiles(text)) is not None
        }
