"""Made-up files in the layouts that a genome pipeline leaves behind."""

import io
import zipfile

import pytest

from metaphylo.importing.importer import import_inputs
from metaphylo.io.archives import members_of
from metaphylo.model.taxonomy import lineage_text

EGGNOG_1 = """#query_name|seed_eggNOG_ortholog|seed_ortholog_evalue|seed_ortholog_score|\
predicted_gene_name|GO_terms|KEGG_KOs|BiGG_reactions|Annotation_tax_scope|OGs|bestOG|COG cat|annot
g1|882.A1|5.8e-253|878.2|LDH||K00016,K00873|LDH_L|bactNOG[38]|x|y|C|like K00024
g2|882.A2|1e-20|100.2|||||bactNOG[38]|x|y|S|
g3|882.A3|0.0|900.2|PGI||K01810|PGI|bactNOG[38]|x|y||
# 3 queries scanned
"""
KOFAM = """#|gene name|KO|thrshld|score|E-value|"KO definition"
#|---------|------|-------|------|---------|-------------
*|g1|K00016|300.1|450.2|1.2e-130|"lactate dehydrogenase [EC:1.1.1.27]"
|g2|K00873||50.2|1e-10|"pyruvate kinase [EC:2.7.1.40]"
*|g3|K01810|30|450.2|0|"isomerase [EC:5.3.1.9]"
"""
DRAM = """|fasta|start_position|strandedness|ko_id|bin_taxonomy|bin_completeness
a_1|a|1|1|K00016,K00873|d__Bacteria;p__Bacillota;c__|98.5
b_1|b|1|-1||b|55.0
b_2|b|901|1|K01810|b|55.0
"""


def imported(files):
    result = import_inputs(members_of(files.items()))
    assert not result.failures
    return result.dataset


def tabbed(text):
    return text.replace("|", "\t").encode()


def genes(dataset, id_):
    return {gene for own in dataset.genes_of(id_).by_id.values() for gene in own}


@pytest.mark.parametrize("text", [EGGNOG_1, EGGNOG_1.partition("\n")[2], KOFAM, KOFAM * 2])
def test_only_annotated_genes_count(text):
    assert genes(imported({"a.tsv": tabbed(text)}), "a") == {"g1", "g3"}


def test_dram_gives_several_genomes_and_no_lineage_for_the_unclassified():
    dataset = imported({"annotations.tsv": tabbed(DRAM)})
    assert [
        (o.id, genes(dataset, o.id), lineage_text(o.lineage), o.completeness)
        for o in dataset.organisms
    ] == [
        ("a", {"a_1"}, "Bacteria; Bacillota", 0.985),
        ("b", {"b_2"}, "", 0.55),
    ]


def test_a_windows_zip_of_whole_output_folders():
    files = {
        "a.txt": "g1|K00016",
        "Thumbs.db": "x",
        "gtdbtk.bac120.summary.tsv": "user_genome|classification\r\na|d__Bacteria;p__Bacillota",
        "classify\\gtdbtk.bac120.classification_pplacer.tsv": "a|d__Bacteria;p__",
        "classify\\gtdbtk.bac120.tree.mapping.tsv": "user_genome|class_tree_mapped\r\na|3",
        "identify\\gtdbtk.translation_table_summary.tsv": "a|11",
        "storage\\bin_stats_ext.tsv": "a|{'Completeness': 90.0}",
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(f"My run\\{name}", tabbed(f"{text}\r\n"))
    (organism,) = imported({"run.zip": packed.getvalue()}).organisms
    assert (organism.id, lineage_text(organism.lineage)) == ("a", "Bacteria; Bacillota")
