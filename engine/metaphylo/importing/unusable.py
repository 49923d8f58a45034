"""Files that give no organism, and what to tell the user about each."""

import re
from pathlib import PureWindowsPath

from metaphylo.errors import InputError
from metaphylo.io.archives import ZIP_MAGIC, saved_kind
from metaphylo.io.files import File, id_from_name
from metaphylo.sources.annotations import id_list

ORGANISM_FILES = (
    "a genome's annotation, a pangenome, a metabolic model, a network, an organism's KGML, or a "
    "table headed 'organism' and 'ec', 'ko' or 'gene family'"
)
DATA_SUFFIXES = (".xml", ".kgml", ".sbml", ".tsv", ".csv", ".annotations", ".mat")
"""A file that is named like data may be a failed download, so it is not passed over."""
_BY_PRODUCT_ENDING = (
    r"\.(hits|seed_orthologs|orthologs|pfam|tbl|f[afn][an]?|fsa|log|err|md|sqn|embl|png|svg|pdf|html"
    r"|rds|db|kofam\.filt|(decorated|genepred)\.gff|(hypotheticals|inference|ani_closest"
    r"|(markers|ani|translation_table)_summary|failed_genomes|tree\.mapping|red_dictionary"
    r"|classification_[pg]placer?)\.tsv)(\.gz)?$"
)
_BY_PRODUCT = re.compile(
    rf"{_BY_PRODUCT_ENDING}|(^|/)((gtdbtk\.\w+\.filtered|[rt]rnas|bin_stats(_ext|\.\w+)|product"
    r"|marker_gene_stats|genome_stats)\.tsv|genes\.gff|scaffolds\.gbk|METABOLIC_result\w*\.\w+)$"
    r"|(^|/)(struct_presence_absence\.Rtab|(number_of_\w+|blast_identity_frequency)\.Rtab"
    r"|accessory_binary_genes\.fa\.newick"
    r"|gene_data\.csv|Orthogroups_(UnassignedGenes|SingleCopyOrthologues)\.\w+|Orthogroups\.txt)$"
    r"|/(Orthologues|Putative_Xenologs|Comparative_Genomics_Statistics|Gene_Duplication_Events"
    r"|Phylogenetic_Hierarchical_Orthogroups|(Resolved_)?Gene_Trees|WorkingDirectory)/"
    r"|/(intermediate_files|METABOLIC_Figures\w*|(kofam|swissprot|refseq|trembl)_results)/.*"
    r"\.(kofam|\w*blast\w*|diamond|sword|filt|(?<=result\.)txt|(?<=input\.)txt)$",
    re.IGNORECASE,
)
"""What annotation and pangenome tools, GTDB-Tk and CheckM write beside their tables."""
_OF_OTHER_USE = {
    rb"\A# ?gapseq version|\tkeyrea\t|\tPrediction\tCompleteness\t": (
        "gapseq's table of hits, with those that it rejected; import the SBML model (.xml) that "
        "gapseq makes from it"
    ),
    rb"^# (target name +accession|hmm(search|scan) ::)": (
        "raw HMMER output, which has no thresholds to tell true hits; import the table of "
        "KofamScan or of another annotation tool"
    ),
    rb"\A[^\n]*\bmodule\t([^\n]*module_completeness|module_name\tmodule_class)": (
        "anvi'o's table of modules; import its hits (--output-modes hits) or its ko_hits matrix"
    ),
    rb"\A[^\n]*(Hmm.file\WCorresponding.KO|Module.step\WModule\WKO.id)": (
        "METABOLIC's summary of chosen genes; import its folder KEGG_identifier_result"
    ),
    rb'\A\s*\{\s*"genome"\s*:\s*\{': "Bakta's JSON; import its .tsv, .gff3 or .gbff file",
    rb"\AID   \S+;": "EMBL format; import the GenBank or GFF3 file",
}


def is_by_product(name: str) -> bool:
    return bool(_BY_PRODUCT.search(name.replace("\\", "/")))


def family(name: str) -> tuple[str, str]:
    """What the files of one run of a tool share: their folder, and their name but for its end."""
    bare = re.sub(_BY_PRODUCT_ENDING, "", name, flags=re.IGNORECASE)
    return str(PureWindowsPath(name).parent), id_from_name(bare)


def is_archive(file: File) -> bool:
    return file.content.startswith(ZIP_MAGIC) or file.content[257:262] == b"ustar"


def other_use(file: File) -> InputError | None:
    """For what a known program wrote, but that does not say which genes a genome has."""
    start = file.head[:10_000]
    found = (why for sign, why in _OF_OTHER_USE.items() if re.search(sign, start, re.MULTILINE))
    return file.error(why) if (why := next(found, "")) else None


def unrecognised(file: File, expected: str = ORGANISM_FILES) -> InputError:
    if not file.content.strip(b"\xef\xbb\xbf \t\r\n"):
        return file.error("the file is empty")
    if kind := saved_kind(file.content):
        return file.error(f"a saved {kind}, which is opened on its own, not imported")
    if file.content.startswith((*ZIP_MAGIC, b"\xd0\xcf\x11\xe0")):
        return file.error("a zip archive or a workbook; unpack it, or save it as .xlsx or CSV")
    if is_archive(file):
        return file.error("a tar archive; unpack it, or pack the files as zip")
    if file.content.startswith(b">"):
        return file.error("sequences; annotate them first, for instance with eggNOG-mapper")
    try:
        file.text()
    except InputError as wrong_encoding:
        return wrong_encoding
    if (place := file.head.find(b"\0")) >= 0:
        return file.error("has a zero byte, so it is no text", file.head.count(b"\n", 0, place) + 1)
    if expected == ORGANISM_FILES and id_list.has_columns_of_ids(file):
        return file.error("its columns are unknown; head them 'genome', 'gene', 'ko' or 'ec'", 1)
    return file.error(f"not recognised; expected {expected}", 1)
