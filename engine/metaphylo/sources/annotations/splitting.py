"""Telling the genomes of one file apart by their gene names."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from metaphylo.errors import InputError
from metaphylo.model.genes import GeneLists

MOST_WORDS = 9
FEWEST_REPEATED = 5
_BREAKS = "_-.|:~ "
_WORD = r"[_\-.|:~ ]*+[^_\-.|:~ ]++"
# Most genomes have one gene for each aminoacyl-tRNA synthetase and ribosomal protein.
SINGLE_COPY = frozenset(
    [f"K0{number}" for number in (*range(1866, 1894), *range(2860, 3000))]
    + [f"6.1.1.{number}" for number in range(1, 100)]
)


@dataclass(frozen=True)
class GeneNames:
    """A file in which only the gene names could tell genomes apart."""

    file: str
    examples: tuple[str, ...]
    suggested_rule: str
    """Empty where nothing speaks for several genomes."""
    rule: str = ""
    """The one that was used."""


def splitter(rule: str) -> Callable[[str], str]:
    """From a gene's name to its genome's, which is empty where the rule does not fit.

    A number keeps that many words of the name. Any other rule is the text that ends the genome.
    """
    if not (rule.isascii() and rule.isdigit()):
        return lambda gene: gene.partition(rule)[0].rstrip(_BREAKS) if rule in gene else ""
    if len(rule) > 1 or not 1 <= int(rule) <= MOST_WORDS:
        raise InputError(f"A split keeps 1 to {MOST_WORDS} words of a gene's name, not {rule}")
    words = re.compile(f"(?:{_WORD}){{{rule}}}")
    return lambda gene: match[0] if (match := words.match(gene)) else ""


def suggested_rule(genes_by_id: Mapping[str, Sequence[str]]) -> str:
    """The fewest words that part the genes into groups which each have single-copy genes once.

    The groups must repeat each other's, as the contigs of one genome would not.
    """
    markers = _markers(genes_by_id)
    best = ""
    for rule in map(str, range(1, MOST_WORDS + 1)):
        genome_of = splitter(rule)
        genomes = set(map(genome_of, chain.from_iterable(markers)))
        if "" in genomes:
            break
        if len(genomes) == 1:
            continue
        groups = [Counter(map(genome_of, genes)) for genes in markers]
        if 3 * len(genomes) > sum(map(len, groups)):
            break
        if sum(len(each) > 1 for each in groups) >= max(FEWEST_REPEATED, len(markers) / 4):
            best = rule
            copies = ([each[name] for each in groups if name in each] for name in genomes)
            if not any(map(_are_doubled, copies)):
                break
    return best


def holds_several(genes_by_id: Mapping[str, Sequence[str]]) -> bool:
    """Whether a genome has most of its single-copy genes twice."""
    return _are_doubled(list(map(len, _markers(genes_by_id))))


def _markers(genes_by_id: Mapping[str, Sequence[str]]) -> list[Sequence[str]]:
    """The genes of each single-copy id. Lists that are no `GeneLists` name no genes."""
    if not isinstance(genes_by_id, GeneLists):
        return []
    return [*genes_by_id.of_ids(SINGLE_COPY.__contains__).values()]


def _are_doubled(copies: Sequence[int]) -> bool:
    return sum(count > 1 for count in copies) >= max(FEWEST_REPEATED, len(copies) / 2)
