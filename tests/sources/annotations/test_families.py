"""Gene families of every vocabulary, pangenomes and pseudogenes, in made-up files."""

import pytest

from metaphylo.api.importing import import_files
from metaphylo.errors import InputError
from metaphylo.importing import formats
from metaphylo.sources.profiles import IdKind
from tests.builders import import_report, upload_report
from tests.sources.annotations.test_features import GENBANK, GFF, RECORD
from tests.sources.annotations.test_readers import EGGNOG, KOFAM, parsed, profiles
from tests.sources.samples import file


def tabbed(text):
    return text.replace("|", "\t").replace("¦", "|")


def counts(text, columns=""):
    """Each genome's copies of the ids of all kinds."""
    return {
        name: {
            id_: len(own.genes.get(id_, ())) or own.copies.get(id_, 1)
            for own in (each, *each.others)
            for id_ in own.ids
        }
        for name, each in profiles(tabbed(text), columns=columns).items()
    }


TOOLS = {
    "eggNOG-mapper": "#query|seed_ortholog|eggNOG_OGs|KEGG_ko|CAZy|PFAMs\n"
    "g1|1.a|COG0366@1¦root,COG0366@2¦Bacteria,arCOG02948@2157¦Archaea|ko:K01176|GH13|PF00128\n"
    "g2|1.b|2AXYV@1¦root|-|CBM48,GH13|-\n",
    "DRAM": "|fasta|start_position|strandedness|ko_id|kegg_hit|pfam_hits|cazy_hits|cog\n"
    "g1|bin.34|1|1|K01176|amylase [EC:3.2.1.1]|Catalytic [PF00128.25]|Like GH70 [GH13]|COG0366\n"
    "g2|bin.34|9|1||||Binds [CBM48]; Like GH70 [GH13]|\n",
    "Bakta": "#Sequence Id|Locus Tag|Product|DbXrefs\n"
    "c|g1|amylase|COG:COG0366, COG:G, KEGG:K01176, PFAM:PF00128.25, CAZy:GH13\n"
    "c|g2|other|CAZy:GH13, CAZy:CBM48, UniRef:UniRef50_GH9\n",
    "anvi'o": "gene_callers_id|source|accession|function|e_value\n1|KOfam|K01176|amylase|0\n"
    "1|COG20_FUNCTION|COG0366|Glycosidase|0\n1|COG20_CATEGORY|G|Sugars|0\n1|Pfam|PF00128.25|Cat|0\n"
    "1|CAZyme|GH13.hmm|GH13.hmm|0\n2|CAZyme|GH13.hmm!!!CBM48.hmm|a!!!b|0\n1|KEGG_BRITE|ko00001|x|0\n",
    "own": "gene|KO|COG|Pfam|CAZy\ng1|K01176|COG0366|pfam00128|GH13\ng2||||GH13;CBM48\n",
}


@pytest.mark.parametrize("text", TOOLS.values(), ids=TOOLS)
def test_every_vocabulary_comes_with_its_counts(text):
    expected = {"K01176": 1, "COG0366": 1, "PF00128": 1, "GH13": 2, "CBM48": 1}
    assert counts(text) == {"bin.34": expected}


@pytest.mark.parametrize(
    "text",
    [
        TOOLS["DRAM"],
        TOOLS["Bakta"],
        TOOLS["anvi'o"],
        KOFAM + '* g3  K01176  -  400.2  1e-99 "amylase [EC:3.2.1.1]"\n',
        "KO|definition|a|b\nK01176|amylase|1|0\nK00016|other|1|1\n",
        "id|a|b\nK01176: amylase|1|0\nK00016: other|1|1\n",
        "genome|KO|description\na|K01176|amylase\nb|K01176|amylase\n",
    ],
)
def test_a_files_definitions_are_kept(text):
    assert next(iter(profiles(tabbed(text)).values())).names["K01176"] == "amylase"


def test_a_description_of_genes_names_no_ko():
    (found,) = profiles("gene,KO,product\ng1,K01176,amyA\ng2,K01176,amyB\n").values()
    assert found.names == {}


ROARY = (
    '"Gene","Non-unique Gene name","Annotation","No. isolates","No. sequences",'
    '"Avg sequences per isolate","Genome Fragment","Order within Fragment","Accessory Fragment",'
    '"Accessory Order with Fragment","QC","Min group size nuc","Max group size nuc",'
    '"Avg group size nuc","a","b"\n'
    '"OG1","","kinase, putative","2","3","1.5","1","1","","","","9","9","9",{},"B_1"\n'
    '"OG2","","lyase","1","1","1","1","2","","","","9","9","9","","B_2"\n'
)
PANGENOMES = {
    "Roary": ROARY.format('"A_1|A_2"'),
    "PPanGGOLiN": ROARY.format('"A_1" "A_2"'),
    "Roary's, with counts": ROARY.format("2").replace('"B_1"', "1").replace('"B_2"', "1"),
    "Orthogroups": "Orthogroup|a|b\nOG1|x¦1, x¦2|y¦1\nOG2||y¦2\n",
    "genes that are numbers": "Orthogroup|a|b\nOG1|4001, 4002|5001\nOG2||5002\n",
    "GeneCount": "Orthogroup|a|b|Total\nOG1|2|1|3\nOG2|0|1|1\n",
    "N0": "HOG|OG|Gene Tree Parent Clade|a|b\nOG1|OG7|n0|x1, x2|y1\nOG2|OG7|n1||y2\n",
    "Count's": "family|a|b\nOG1|2|1\nOG2|0|1\n",
    "CAFE's": "Desc|Family ID|a|b\n(null)|OG1|2|1\n(null)|OG2|0|1\n",
    "from R": '"a" "b"\n"OG1" 2 1\n"OG2" 0 1\n'.replace(" ", "|"),
    "genomes as rows": "genome,OG1,OG2\na,2,0\nb,1,1\n",
    "long, with counts": "genome,orthogroup,count\na,OG1,2\na,OG2,0\nb,OG1,1\nb,OG2,1\n",
    "anvi'o's clusters": "unique_id|gene_cluster_id|genome_name|gene_callers_id\n"
    "1|OG1|a|1\n2|OG1|a|2\n3|OG1|b|1\n4|OG2|b|2\n",
    "under a title": "Exported,today\nfamily,a,b\nOG1,2,1\nOG2,0,1\n",
    "long, by genes' names": "genome,gene,count\na,OG1,2\na,OG2,0\nb,OG1,1\nb,OG2,1\n",
    "with remarks": "Orthogroup|a|b|Remarks\nOG1|x1, x2|y1|look again\nOG2||y2|seems fine\n",
    "turned round": "b|a|Orthogroup\ny1|x1, x2|OG1\ny2||OG2\n",
    "long, with remarks": "genome,gene family,count,Notiz\na,OG1,2,r1\nb,OG1,1,r2\nb,OG2,1,r3\n",
    "a genome twice": "Gene|a|b|a\nOG1|2|1|2\nOG2|0|1|0\n",
}


@pytest.mark.parametrize("text", PANGENOMES.values(), ids=PANGENOMES)
def test_pangenomes(text):
    assert counts(text) == {"a": {"OG1": 2}, "b": {"OG1": 1, "OG2": 1}}


def test_panaroos_fragments_are_one_gene_and_its_pseudogenes_none():
    text = (
        "Gene,Non-unique Gene name,Annotation,a,b\nx~~~y,x;y,kinase,A_1;A_2,1_refound_4\n"
        "group_1,,lyase,0_refound_2_pseudo,B_2\n"
    )
    assert counts(text) == {"a": {"x~~~y": 1}, "b": {"x~~~y": 1, "group_1": 1}}
    assert profiles(text)["a"].names == {"x~~~y": "kinase", "group_1": "lyase"}


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("assembly|GH13|GT2\na|2|0\nb|1|1\n", IdKind.CAZY),
        ("assembly|GH13|GH5\na|2|0\nb|1|1\n", IdKind.CAZY),
        ("id|a|b\nGH13|2|1\nGT2_Glycos_transf_2|0|1\n", IdKind.CAZY),
        ("id|a|b\nUNMAPPED|7|9\nPF00001.21|2|1\nPF00002|0|1\n", IdKind.PFAM),
        ("id|PF00001|DUF2781|PF00002|PF00003|Total\na|2|0|0|0|2\nb|1|1|0|0|2\n", IdKind.PFAM),
        ("genome|cog|count\na|COG0001|2\nb|COG0001|1\nb|COG0002|1\n", IdKind.COG),
    ],
)
def test_matrices_and_long_tables_of_other_vocabularies(text, kind):
    assert {each.kind for each in profiles(tabbed(text)).values()} == {kind}
    assert {name: [*own.values()] for name, own in counts(text).items()} == {"a": [2], "b": [1, 1]}


def test_counts_above_255_are_kept_and_abundances_are_no_counts():
    assert counts("ko|a|b\nK00001|300|0\nK00002|0|1\n")["a"] == {"K00001": 300}
    assert counts("ko|a|b\nK00001|3|0\nK00002|0|0.5\n")["a"] == {"K00001": 1}


def test_strains_that_are_named_like_cazymes_stay_genomes():
    assert counts("ko|GH1|PL2\nK00001|1|0\nK00002|0|1\n").keys() == {"GH1", "PL2"}


UNKNOWN = "name|tetA|blaZ|mecA\na|1|0|0\nb|1|1|2\n"


def test_counts_of_unknown_things_are_asked_about(tmp_path):
    (path := tmp_path / "t.tsv").write_text(tabbed(UNKNOWN))
    with pytest.raises(InputError, match=r"--columns.*'name' may name genomes or gene families"):
        import_files(path)
    assert import_files(path, columns="genome=name").ids == ("a", "b")
    assert import_files(path, columns="id=name").ids == ("blaZ", "mecA", "tetA")


@pytest.mark.parametrize(
    "text",
    [UNKNOWN, "family|a|b\nBacillaceae|1|2\nVibrionaceae|0|1\n", "gene|a|b\nx|90|75\ny|0|33"],
)
def test_beside_genomes_they_are_metadata_or_skipped(tmp_path, text):
    (tmp_path / "kos.tsv").write_text(tabbed("name|K00016|K00873\na|1|0\nb|1|1\n"))
    (tmp_path / "other.tsv").write_text(tabbed(text))
    found = import_report(tmp_path, columns="genome=name" if text is UNKNOWN else ()).details
    assert (found.dataset.ids, found.failures) == (("a", "b"), [])
    assert not found.dataset.families["families"].ids
    assert bool(found.dataset.metadata) is (text is UNKNOWN)


def test_columns_of_genes_under_unknown_headings_are_asked_about():
    text = "KO|a|b\n" + "".join(f"K0000{n}|A_{n}|{f'B_{n}' * (n % 2)}\n" for n in range(1, 5))
    with pytest.raises(InputError, match="'a' may list a genome's genes"):
        counts(text)
    assert {name: len(own) for name, own in counts(text, "genome=a").items()} == {"a": 4, "b": 2}


@pytest.mark.parametrize("rows", [110, 3000])
@pytest.mark.parametrize("other", ["COG", "TIGR0"])
def test_kos_below_other_ids(rows, other):
    listed = [f"{other}{n:04}" for n in range(rows)] + [f"K{n:05}" for n in range(1, 41)]
    text = "Protein|ID|Score\n" + "".join(f"p_{n}|{id_}|{n}.5\n" for n, id_ in enumerate(listed))
    (found,) = profiles(tabbed(text)).values()
    said = " ".join([found.contents, *map(str, parsed(tabbed(text)).reports)])
    assert (found.kind, len(found.ids)) == (IdKind.ORTHOLOG, 40)
    assert (f"{rows:,} COGs" if other == "COG" else f"left out {rows:,} rows") in said


def test_what_is_headed_missing_is_never_present():
    with pytest.raises(InputError, match="only ids that are missing"):
        counts("module|missing_ko\nM00002|K00134,K00927\nM00003|K00135\n")
    with pytest.raises(InputError, match="'absent' has zeros"):
        counts("KO|absent\nK00001|TRUE\nK00002|FALSE\n")


@pytest.mark.parametrize(
    "text",
    [
        "group1 group2 association\nCOG0001 COG0002 5\nCOG0001 COG0003 4\nCOG0002 COG0003 4\n",
        "PF00001|PF00002\nPF00002|PF00003\nPF00001|PF00003\n",
        "gene1|gene2|score|n\ngene_1|gene_2|1|2\ngene_2|gene_3|1|2\ngene_3|gene_4|2|1\n",
    ],
)
def test_edges_between_families_are_no_genome(text):
    assert counts(text) == {}


def test_other_names_of_a_genomes_genes_are_not_taken_for_genomes():
    text = (
        "gene|annotation|KO|old|twin\ng1|a b|K00001|b01|E1\ng2|c d|K00002||E2\ng3|e|K00003|b03|\n"
    )
    with pytest.raises(InputError, match="'old' may list"):
        counts(text)
    assert counts(text, "ignore=old").keys() == {"bin.34"}


def test_the_same_column_twice_counts_once():
    assert counts("genome,ko,genome,ko\na,K00001,a,K00001\n") == {"a": {"K00001": 1}}


BROKEN = 'EC_number="4.2.1.2"\n                     /'
PSEUDOGENES = {
    "a.gbk": GENBANK + RECORD.format("g3", f"{BROKEN}pseudo"),
    "b.gbk": GENBANK + RECORD.format("g3", f'{BROKEN}pseudogene="unitary"'),
    "a.gff": GFF.replace(
        "##F", "c|x|CDS|1|9|.|+|0|ID=g3;pseudo=true;ec_number=4.2.1.2\n" * 2 + "##F"
    ),
    "b.gff": GFF.replace(
        "##F", "c|x|pseudogene|1|9|.|+|.|ID=p\nc|x|CDS|1|9|.|+|0|Parent=p;ec_number=4.2.1.2\n##F"
    ),
    "a.tsv": "#Sequence Id|Locus Tag|Product|DbXrefs\nc|g1|pseudouridine|EC:1.1.1.27, EC:2.7.1.40\n"
    "c|g3|(pseudo) fumarase|EC:4.2.1.2\nc|g4|(pseudo) (pseudo) tRNA-Arg|SO:0001036\n",
}


@pytest.mark.parametrize("name", PSEUDOGENES)
def test_pseudogenes_are_left_out_and_counted(name):
    found = upload_report({name: tabbed(PSEUDOGENES[name])})
    assert found.details.dataset.families["enzymes"].ids == ("1.1.1.27", "2.7.1.40")
    assert f"Pseudogenes: left out 1 (1 in {name})" in found.notes


def test_an_eggnog_file_without_its_closing_line_warns():
    def problems(text):
        return [report.problem for report in parsed(text).reports if report.problem]

    cut = EGGNOG.partition("## 3")[0]
    assert "may be cut short" in problems(cut)[0]
    assert problems(EGGNOG) == problems(cut.partition("\n")[2]) == []


@pytest.mark.parametrize(
    "text", [EGGNOG, KOFAM, GENBANK, GFF, *TOOLS.values(), *PANGENOMES.values()]
)
def test_no_file_has_two_signatures(text):
    claims = [each(file(tabbed(text)), formats.ImportOptions()) for each in formats.SIGNED]
    assert sum(claim is not None for claim in claims) <= 1


def test_panaroos_folder_gives_each_isolate_once(tmp_path):
    files = {
        "gene_presence_absence.csv": "Gene,Non-unique Gene name,Annotation,a,b\n"
        "OG1,,kinase,A_1,B_1\nOG2,,lyase,0_refound_1_pseudo,B_2\n",
        "gene_presence_absence_roary.csv": ROARY.format("A_1"),
        "gene_presence_absence.Rtab": "Gene|a|b\nOG1|1|1\nOG2|1|1\n",
        "struct_presence_absence.Rtab": "Gene|a|b\nOG1-OG2-OG3|1|0\nOG2-OG3-OG4|1|1\n",
        "summary_statistics.txt": "Core genes|(99% <= strains <= 100%)|1\nTotal genes|(0%)|2\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(tabbed(text))
    found = import_report(tmp_path).details
    assert (found.dataset.ids, found.failures) == (("a", "b"), [])
    assert found.dataset.families["families"].has().tolist() == [[True, False], [True, True]]


def test_a_pangenome_takes_its_folders_only_tree_but_not_roarys(tmp_path):
    (tmp_path / "genes.Rtab").write_text(tabbed("Gene|a|b|c\nx|1|1|0\ny|0|1|1\n"))
    (tmp_path / "accessory_binary_genes.fa.newick").write_text("((a,c),b);")
    assert import_report(tmp_path).details.dataset.reference is None
    (tmp_path / "core.nwk").write_text("((a,b),c);")
    found = import_report(tmp_path)
    assert found.details.dataset.reference
    assert "core.nwk: taken as the reference tree" in " ".join(found.warnings)


def test_scoarys_example(shared_data):
    dataset = import_files(shared_data / "pangenome")
    families = dataset.families["families"]
    assert (len(dataset), len(families.ids)) == (100, 8941)  # 60 of its rows are all 0
    assert families.has()[:, families.position["TetRCG"]].sum() == 37
    assert "Tetracycline_resistance" in dataset.metadata
