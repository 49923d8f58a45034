"""What users call the columns of their tables, as `io.cells.heading` spells it."""

import re
from collections.abc import Sequence

from metaphylo.sources.profiles import IdKind

_OF_IDS = {
    IdKind.REACTION: "keggreaction keggreactions reaction reactions reactionid reactionids rn",
    IdKind.ORTHOLOG: "keggko keggkos ko kos koid koids keggid kofamid kofam kegg konumber "
    "konumbers knumber knumbers keggorthology keggortholog ortholog koterm",
    IdKind.ENZYME: "ec ecs ecnumber ecnumbers ecno ecnum ecid ecids eccode eccodes eclist "
    "enzymecode enzymecodes enzymes enzyme",
    IdKind.PFAM: "pfam pfams pfamid pfamids pfamaccession",
    IdKind.COG: "cog cogs cogid cogids",
    IdKind.CAZY: "cazy cazyid cazyids cazyme cazymes cazyfamily cazymefamily",
}
KIND_OF = {word: kind for kind, words in _OF_IDS.items() for word in words.split()}
FAMILY = (
    re.compile(r"(gene|protein)(family|cluster)(id|name)?|familyid|ortho(logous)?group(id)?"),
    re.compile(r"family|cluster(id)?|h?og"),
)
"""Of the user's own ids. The second also head taxa and groups of genomes."""
FAMILY_ID = re.compile(
    r"(N\d+\.)?(H?OG|GC|group|gene|cluster|fam(ily)?|TIGR|arCOG|IPR|NF)_?\d", re.I
)
TAXA = re.compile(r"(aceae|idae)$|^f__", re.MULTILINE)
ABSENT = re.compile(r"missing|absent|lack(ing|s|ed)|not(found|present|detected)|unmatched")
"""Of ids that the genome does not have."""
DEFINITION = tuple(
    re.compile(rf"(ko|kegg|gene|family|cog|pfam)?{word}")
    for word in ("definition", "desc(ription)?", "annotation", "function", "product", "name")
)
ROW_NUMBERS = frozenset({"", "x", "1", "index", "unnamed0"})

_GENOMES = (
    "fasta|(?:organism|org|kegg)(?=id|code)|genome|org|bin|mag|sag|assembly|organism|isolate|strain"
    "|sample|taxon|species|file"
)
GENOME = tuple(
    re.compile(rf"(?:input|user|source|ncbi)?{word}s?(?:id|name|code|accession|label|number)?")
    for word in re.split(r"\|(?![^(]*\))", _GENOMES)
)
"""Best first, like the next two."""
_GENES = (
    "query(name|id)? locustag geneid genecallers?id proteinid genes? genename protein orf(id)? "
    "locus seqid sequenceid featureid"
)
GENE = tuple(map(re.compile, _GENES.split()))
COUNT = (
    re.compile(r"(gene|ko|hit|read)?(counts?|copies|copynumber)|presen(t|ce)|presenceabsence"),
    re.compile(r"values?|n|freq(uency)?|(relative)?abundance|hit(s|numbers?)|tpm|[rf]pkm"),
)
NAME = re.compile(r"id|name|accession|code|sequence")
"""Of a gene or of a genome."""
SCORE = re.compile(r"(bit|hmm|full|domain)?scores?|bits|probability")
THRESHOLD = re.compile(r"\w*(thre?sho?ld|cutoff)\w*")
MEASURE = re.compile(
    rf"{SCORE.pattern}|{THRESHOLD.pattern}|\w*evalue|eval|[pq]value|pident|(percent)?identity|bias"
    r"|[qs]cov(s|hsp)?|[qs]?(start|end|stop)(position)?|(gene|align|alignment)?length(bp)?|[qs]len"
    r"|mismatch|gapopen|strand(edness)?|phase|frame"
)
"""Of a gene or a hit, and so neither a genome nor a count."""
DESCRIPTION = re.compile(
    r"\w*(contig|scaffold|chromosome|replicon|strand|product|description|definition|function"
    r"|annotation|pathway|module|category|brite|level|symbol|database|pfam|cog|note|comment)\w*"
    r"|seq(id|name|uenceid)|chr(om)?|f?type|feature(type)?|db|source|class|gene(name)?"
)
"""Repeats its values without being a column of genomes."""
TOTAL = re.compile(
    r"(grand|row)?(total|sum|mean)s?|average|prevalence|n(um)?(genomes|mags|bins|samples|present)"
    r"|unmapped|ungrouped|(metadata)?nsti|unnamed\d+|index"
)
EDGE_ENDS = ({"source", "target"}, {"from", "to"}, {"substrate", "product"})


def places(patterns: Sequence[re.Pattern[str]], headings: Sequence[str]) -> list[int]:
    """The columns that have one of these headings, best first."""
    found = (p for each in patterns for p, word in enumerate(headings) if each.fullmatch(word))
    return list(dict.fromkeys(found))


def names_a_role(headings: Sequence[str], or_describes: bool = True) -> bool:
    """Whether any says what its column holds, and so is no genome's name."""
    return bool(places((*GENOME, *GENE, *COUNT, MEASURE, *[DESCRIPTION] * or_describes), headings))
