"""From a file's annotated genes to one profile for each genome."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import NamedTuple

from metaphylo.io.files import File, id_from_name, quoted
from metaphylo.model.taxonomy import Lineage
from metaphylo.sources.annotations import splitting
from metaphylo.sources.annotations.ids import BEST_FIRST, Ids
from metaphylo.sources.annotations.lines import check_spellings, id_problem
from metaphylo.sources.annotations.splitting import GeneNames
from metaphylo.sources.profiles import MAX_ORGANISMS, IdKind, Profile

MOST_IDS_OF_A_GENE = 30
"""Names that average more ids than this are genomes."""


class Row(NamedTuple):
    line: int
    gene: str
    ids: Sequence[tuple[IdKind, Ids]]
    genome: str = ""


class Known(NamedTuple):
    """What a file says of a genome besides its genes."""

    lineage: Lineage = ()
    completeness: float | None = None


@dataclass
class _Genome:
    line: int
    genes: dict[str, None] = field(default_factory=dict)
    genes_by_id: dict[IdKind, dict[str, list[str]]] = field(
        default_factory=lambda: {kind: defaultdict(list) for kind in BEST_FIRST}
    )


def profiles(
    file: File,
    rows: Iterable[Row],
    format_: str,
    split: str,
    *,
    tool: str = "",
    known: Mapping[str, Known] | None = None,
    both_kinds: bool = False,
) -> Iterator[Profile | GeneNames]:
    """Each genome's ids of the best kind that the file has.

    With ``both_kinds``, a gene without a KO counts by its EC numbers.
    """
    genomes, by_gene_names = _gathered(file, rows, split)
    kinds = [k for k in BEST_FIRST if any(each.genes_by_id[k] for each in genomes.values())]
    if not kinds:
        raise file.error("no gene has a KO, an EC number or a reaction id")
    genes = [gene for genome in genomes.values() for gene in genome.genes]
    if by_gene_names and genes:
        by_id = next(iter(genomes.values())).genes_by_id
        markers = by_id[IdKind.ORTHOLOG] or by_id[IdKind.ENZYME]
        examples = tuple(dict.fromkeys([genes[0], genes[len(genes) // 2], genes[-1]]))
        yield GeneNames(file.name, examples, "" if split else splitting.suggested_rule(markers))
    for name, genome in genomes.items():
        id_ = name or id_from_name(file.name)
        if problem := id_problem(id_):
            raise file.error(f"the genome's name {problem}", genome.line if name else None)
        blank = Profile(id_, kinds[0], (), file.name, format_)
        profile = _filled(blank, genome.genes_by_id[kinds[0]])
        if both_kinds and kinds[0] is IdKind.ORTHOLOG:
            profile = replace(profile, supplement=_supplement(profile, genome))
        counts = [(len(genome.genes), "genes")]
        counts += [(len(genome.genes_by_id[kind]), kind.value) for kind in kinds[1:]]
        contents = ", ".join(
            f"{count:,} {unit.removesuffix('s' * (count == 1))}" for count, unit in counts if count
        )
        lineage, completeness = (known or {}).get(name, Known())
        yield replace(
            profile, tool=tool, contents=contents, lineage=lineage, completeness=completeness
        )


def with_names_as_genomes(rows: Iterator[Row]) -> Iterator[Row]:
    """Where no header says what the names are, those with many ids are genomes, not genes."""
    sample = list(islice(rows, 10_000))
    pairs = {(row.gene, id_) for row in sample for _, ids in row.ids for id_ in ids}
    names = {name for name, _ in pairs}
    if "" in names or len(pairs) <= MOST_IDS_OF_A_GENE * len(names):
        return chain(sample, rows)
    return (Row(row.line, "", row.ids, row.gene) for row in chain(sample, rows) if row.ids)


def _gathered(file: File, rows: Iterable[Row], split: str) -> tuple[dict[str, _Genome], bool]:
    """The genomes by name, and whether the rows left it to the gene names to tell them apart."""
    genome_of = splitting.splitter(split) if split else None
    genomes: dict[str, _Genome] = {}
    by_gene_names = True
    for line, gene, found, name in rows:
        if name:
            by_gene_names = False
        elif genome_of and gene and not (name := genome_of(gene)):
            if not found:  # a title, for all that can be told
                continue
            raise file.error(f"the split {quoted(split)} does not fit {quoted(gene, 80)}", line)
        if (genome := genomes.get(name)) is None:
            genome = genomes[name] = _Genome(line)
            if len(genomes) > MAX_ORGANISMS:
                raise file.error(f"more than {MAX_ORGANISMS:,} genomes", line)
        if gene:
            genome.genes[gene] = None
        for kind, ids in found:
            genes_by_id = genome.genes_by_id[kind]
            for id_ in ids:
                genes_by_id[id_].append(gene)
    check_spellings(file, {name: genome.line for name, genome in genomes.items()})
    return genomes, by_gene_names


def _filled(profile: Profile, genes_by_id: Mapping[str, Sequence[str]]) -> Profile:
    genes = {id_: tuple(sorted(set(own) - {""})) for id_, own in genes_by_id.items()}
    return replace(profile, ids=tuple(genes), genes={k: own for k, own in genes.items() if own})


def _supplement(profile: Profile, genome: _Genome) -> Profile:
    with_ko = {gene for genes in profile.genes.values() for gene in genes}
    rest = {
        enzyme: others
        for enzyme, genes in genome.genes_by_id[IdKind.ENZYME].items()
        if (others := [gene for gene in genes if gene not in with_ko])
    }
    return _filled(replace(profile, kind=IdKind.ENZYME), rest)
