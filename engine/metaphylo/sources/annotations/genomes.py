"""From a file's annotated genes to one profile for each genome."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import NamedTuple

from metaphylo.errors import InputError
from metaphylo.io.cells import check_spellings, id_problem
from metaphylo.io.files import File, id_from_name, quoted
from metaphylo.model.taxonomy import Lineage
from metaphylo.sources.annotations import splitting
from metaphylo.sources.annotations.counts import copies
from metaphylo.sources.annotations.ids import Ids, best_first
from metaphylo.sources.annotations.splitting import GeneNames
from metaphylo.sources.profiles import MAX_ORGANISMS, IdKind, Profile

MOST_IDS_OF_A_GENE = 10
"""Names that average more ids than this are genomes."""
Row = tuple[int, str, Sequence[tuple[IdKind, Ids]], str, int]
"""A line, its gene, its ids, its genome, and their copies. Gene and genome may be empty."""


class NoIds(InputError):
    """A genome's file without any id, such as the GFF of a program that only finds genes."""


class Known(NamedTuple):
    """What a file says of a genome besides its genes."""

    lineage: Lineage = ()
    completeness: float | None = None


@dataclass
class _Genome:
    line: int
    genes: dict[str, None] = field(default_factory=dict)
    genes_by_id: dict[IdKind, dict[str, list[str]]] = field(
        default_factory=lambda: {kind: defaultdict(list) for kind in IdKind}
    )
    without_genes: dict[IdKind, list[str]] = field(default_factory=lambda: defaultdict(list))
    copies: dict[str, int] = field(default_factory=dict)

    def ids(self, kind: IdKind) -> tuple[str, ...]:
        return tuple(dict.fromkeys(chain(self.genes_by_id[kind], self.without_genes[kind])))


def profiles(
    file: File,
    rows: Iterable[Row],
    format_: str,
    split: str,
    *,
    tool: str = "",
    known: Mapping[str, Known] | None = None,
    best: IdKind | None = None,
    both_kinds: bool = False,
    id_: str = "",
) -> Iterator[Profile | GeneNames]:
    """Each genome's ids. Those of the best kind that the file has give it its reactions.

    With ``both_kinds``, a gene without a KO counts by its EC numbers. ``id_`` is for a genome that
    the rows do not name.
    """
    genomes, by_gene_names = _gathered(file, rows, split)
    listed = {name: {kind: each.ids(kind) for kind in IdKind} for name, each in genomes.items()}
    kinds = best_first({kind: sum(len(own[kind]) for own in listed.values()) for kind in IdKind})
    if not kinds:
        raise NoIds(str(file.error("no gene has a KO, an EC number or a reaction id")))
    kinds.sort(key=lambda kind: kind is not best)
    if by_gene_names and (genes := [gene for each in genomes.values() for gene in each.genes]):
        by_id = next(iter(genomes.values())).genes_by_id
        markers = by_id[IdKind.ORTHOLOG] or by_id[IdKind.ENZYME]
        examples = tuple(dict.fromkeys([genes[0], genes[len(genes) // 2], genes[-1]]))
        rule = "" if split else splitting.suggested_rule(markers)
        yield GeneNames(file.name, examples, rule, split)
    for name, genome in genomes.items():
        organism = name or id_ or id_from_name(file.name)
        if problem := id_problem(organism):
            raise file.error(f"the genome's name {problem}", genome.line if name else None)
        profile, *others = (
            _filled(Profile(organism, kind, listed[name][kind], file.name, format_), genome)
            for kind in kinds
        )
        counts = [(len(genome.genes), "genes"), *((len(p.ids), p.kind.value) for p in others)]
        contents = ", ".join(
            f"{count:,} {unit.removesuffix('s' * (count == 1))}" for count, unit in counts if count
        )
        lineage, completeness = (known or {}).get(name, Known())
        is_supplemented = both_kinds and kinds[0] is IdKind.ORTHOLOG
        yield replace(
            profile,
            tool=tool,
            contents=contents,
            lineage=lineage,
            completeness=completeness,
            others=tuple(others),
            supplement=_supplement(profile, genome) if is_supplemented else None,
        )


def with_names_as_genomes(rows: Iterator[Row]) -> Iterator[Row]:
    """Where no header says what the names are, those with many ids are genomes, not genes."""
    sample = list(islice(rows, 10_000))
    pairs = {(name, id_) for _, name, found, _, _ in sample for _, ids in found for id_ in ids}
    names = {name for name, _ in pairs}
    if "" in names or len(pairs) <= MOST_IDS_OF_A_GENE * len(names):
        return chain(sample, rows)
    if all(map(str.isdecimal, names)) and len(pairs) == len({id_ for _, id_ in pairs}):
        # Counts, as `uniq -c` writes them: genomes would share ids.
        return ((line, "", ids, "", copies(n) or 0) for line, n, ids, _, _ in chain(sample, rows))
    return ((line, "", ids, name, n) for line, name, ids, _, n in chain(sample, rows) if ids)


def _gathered(file: File, rows: Iterable[Row], split: str) -> tuple[dict[str, _Genome], bool]:
    """The genomes by name, and whether the rows left it to the gene names to tell them apart."""
    genome_of = splitting.splitter(split) if split else None
    genomes: dict[str, _Genome] = {}
    by_gene_names, grouped = True, False
    for line, gene, found, name, count in rows:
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
        else:
            grouped = True
        if gene:
            genome.genes[gene] = None
        for kind, ids in found if count else ():
            if gene:
                genes_by_id = genome.genes_by_id[kind]
                for id_ in ids:
                    genes_by_id[id_].append(gene)
            else:
                genome.without_genes[kind] += ids
                if count > 1:
                    genome.copies |= dict.fromkeys(ids, count)
    if grouped:
        check_spellings(file, {name: genome.line for name, genome in genomes.items()})
    return genomes, by_gene_names


def _filled(profile: Profile, genome: _Genome) -> Profile:
    genes = {
        id_: (own[0],) if len(own) == 1 else tuple(sorted(set(own)))
        for id_, own in genome.genes_by_id[profile.kind].items()
    }
    return replace(profile, genes=genes, copies=genome.copies)


def _supplement(profile: Profile, genome: _Genome) -> Profile:
    with_ko = {gene for genes in profile.genes.values() for gene in genes}
    rest = {
        enzyme: others
        for enzyme, genes in genome.genes_by_id[IdKind.ENZYME].items()
        if (others := tuple(sorted(set(genes) - with_ko)))
    }
    return replace(profile, kind=IdKind.ENZYME, ids=tuple(rest), genes=rest)
