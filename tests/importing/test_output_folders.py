"""Whole output folders, tables of pairs beside genomes, and the checks on the outcome."""

import io

import openpyxl
import pytest

from metaphylo.api.importing import Visit, import_files
from metaphylo.sources import atlas
from metaphylo.sources.annotations import roles
from tests.builders import upload_report
from tests.sources.annotations.test_features import GENBANK, GFF
from tests.sources.samples import reactions_of

PROKKA = "locus_tag|ftype|length_bp|gene|EC_number|COG|product\ng1|CDS|9||1.1.1.27||ldh\n"
BAKTA = "#Sequence Id|Type|Locus Tag|DbXrefs\nc|cds|g1|EC:1.1.1.27, KEGG:K00016\n"
DRAM = "|fasta|start_position|strandedness|ko_id\na_1|a|1|1|K00016\nb_1|b|1|1|K00873\n"
SUMMARY = "gene_id|gene_description|module|header|subheader|a|b\n"
EGGNOG = "#query|seed_ortholog|evalue|score|EC|KEGG_ko|KEGG_Reaction\ng1|1.a|0.0|9|-|ko:K00016|{}\n"


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for title, text in sheets.items():
        sheet = book.create_sheet(title)
        for line in text.splitlines():
            sheet.append([int(c) if c.isdigit() else c or None for c in line.split("|")])
    book.save(content)
    return content.getvalue()


def tabbed(content):
    return content if isinstance(content, bytes) else content.replace("|", "\t").encode()


def uploaded(files, earlier=None, max_lines=None, **options):
    contents = {name: tabbed(content) for name, content in files.items()}
    return upload_report(contents, Visit(earlier=earlier, max_lines=max_lines), **options)


FOLDERS = {
    "Prokka": {
        "a.tsv": PROKKA,
        "a.gff": GFF,
        "a.gbk": GENBANK,
        "a.faa": ">g1\nMK\n",
        "a.log": "[1] done\n",
        "a.txt": "organism: Genus species strain\ncontigs: 1\nbases: 90\nCDS: 1\n",
        "a.tbl": ">Feature c\n1|9|CDS\n|||EC_number|1.1.1.27\n",
        "a.err": "Discrepancy Report\n",
    },
    "Bakta": {
        "a.tsv": BAKTA,
        "a.gff3": GFF,
        "a.gbff": GENBANK,
        "a.embl": "ID   c; ; linear;\n",
        "a.json": '{"genome": {"genus": null}, "features": [{"genes": []}]}',
        "a.hypotheticals.tsv": "#Sequence Id|Start|Locus Tag|Dbxrefs\nc|1|g2|\n",
        "a.inference.tsv": "#Sequence Id|Type|Locus Tag|Score\nc|cds|g1|9\n",
        "a.txt": "Sequence(s):\nLength: 90\nCount: 1\n",
    },
    "eggNOG-mapper": {
        "a.emapper.annotations": EGGNOG.format("-"),
        "a.emapper.annotations.xlsx": workbook(s=EGGNOG.format("-")),
        "a.emapper.decorated.gff": GFF,
        "a.emapper.hits": "g1|1.a|50|9|0|0|1|9|1|9|1e-9|50\n",
    },
    "DRAM": {
        "annotations.tsv": DRAM,
        "genes.gff": GFF,
        "genbank/a.gbk": GENBANK,
        "distill/product.tsv": "genome|Glycolysis|CAZy: Starch\na|0.5|True\nb|0|False\n",
        "distill/genome_stats.tsv": "genome|number of scaffolds|tRNA count\na|1|4\nb|2|5\n",
        "distill/metabolism_summary.xlsx": workbook(carbon=f"{SUMMARY}K00016|ldh|m|h||1|0"),
    },
    "anvi'o": {
        "m_hits.txt": "enzyme|genome_name|db_name|gene_caller_id|contig\nK00016|a|a|1|c\n",
        "m_modules.txt": "module|genome_name|stepwise_module_completeness|enzyme_hits_in_module\n"
        "M00001|a|0.1|K00016\n",
    },
}


@pytest.mark.parametrize("tool", FOLDERS)
def test_a_whole_output_folder_gives_each_genome_once(cli, tmp_path, tool):
    for name, content in FOLDERS[tool].items():
        (path := tmp_path / "run" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(tabbed(content))
    cli("import", tmp_path / "run", "-o", tmp_path / "out")
    dataset = import_files(tmp_path / "run")
    assert dataset.ids == (("a", "b") if tool == "DRAM" else ("a",))
    assert dataset.organisms[0].source.startswith(tool)


@pytest.mark.parametrize("tool", ["Prokka", "Bakta", "eggNOG-mapper"])
def test_so_do_all_its_files_when_they_are_named(tool):
    imported = uploaded(FOLDERS[tool]).details
    assert (imported.dataset.ids, imported.failures) == (("a",), [])


def test_default_names_give_way_to_folders():
    files = {"x/bin1/prokka/PROKKA_01042027.tsv": PROKKA, "x/GCF_1.1/genomic.gbff": GENBANK}
    assert uploaded(files).details.dataset.ids == ("GCF_1.1", "bin1")


def test_eggnog_mapper_2_and_3_give_one_network():
    third = "g1|1.a|0.0|9|og|x|y|C|ldh|GO:1|ec:1.1.1.27|K00016" + "|-" * 10 + "\n"
    files = {"two": EGGNOG.format("R00200"), "three": EGGNOG.format("-"), "bare": third}
    dataset = uploaded(files).details.dataset
    assert len({frozenset(own) for own in reactions_of(dataset).values()}) == 1
    assert list(dataset.sources) == ["eggNOG-mapper KOs"]


def test_the_sheets_of_drams_summary_are_one_table():
    sheets = {"carbon": f"{SUMMARY}K00016|ldh|m|h||1|0", "energy": f"{SUMMARY}K00873|ldh|m|h||1|2"}
    found = uploaded({"s.xlsx": workbook(**sheets, Notes="Made on Monday")})
    assert found.details.dataset.families["kos"].has().tolist() == [[True, True], [False, True]]
    assert "s.xlsx: only its largest sheet was read, not Notes" in found.warnings


def test_a_sheet_for_each_genome_is_not_merged_in_silence():
    sheets = {
        name: f"gene|KO\n{name}1|K00016\n{name}2|{ko}"
        for name, ko in {"a": "K00873", "b": "K00024"}.items()
    }
    files = {"s.xlsx": workbook(**sheets), "c.txt": "K00016"}
    assert "'sheet' repeats names" in uploaded(files).details.failures[0].problem
    assert uploaded(files, columns={"s.xlsx": roles.parse("genome=sheet")}).details.dataset.ids == (
        "a",
        "b",
        "c",
    )


@pytest.mark.parametrize(
    ("pairs", "metadata"),
    [
        ("c_1|bin1\nc_2|bin1\nc_3|bin2\n", {}),
        ("contig,bin\nNODE_1,bin1\nNODE_2,bin1\nNODE_3,bin2\n", {}),
        ("bin1|mag1\nbin2|mag2\n", {}),
        ("sample|site\nbin1|site1\nbin2|site2\n", {"site": {"bin1": "site1", "bin2": "site2"}}),
    ],
)
def test_a_table_of_pairs_beside_genomes_is_no_organism(pairs, metadata):
    genomes = {"bin1.ko": "K00016", "bin2.ko": "K00873"}
    imported = uploaded({**genomes, "pairs.tsv": pairs}).details
    assert (imported.dataset.ids, imported.failures) == (("bin1", "bin2"), [])
    assert imported.dataset.metadata == metadata
    assert any(report.file == "pairs.tsv" for report in imported.reports)
    if metadata:
        alone = uploaded({"pairs.tsv": pairs}, uploaded(genomes).details.dataset).details
        assert (alone.new_ids, alone.dataset.metadata) == ((), metadata)


@pytest.mark.parametrize("rest", ["0.5", "50|9|0|0|1|9|1|9|1e-20|50"])
def test_homologs_come_out_as_such_beside_their_networks_or_after_them(rest):
    networks = {"yeast.edges": "y1 y2\ny2 y3\n", "fly.edges": "f1 f2\nf2 f3\n"}
    hits = {"hits.tsv": "".join(f"f{n}|y{n}|{rest}\n" for n in (1, 2, 3, 3))}
    earlier = uploaded(networks).details.dataset
    for found in (
        uploaded(networks | hits),
        uploaded(hits, earlier),
        uploaded(networks | hits, max_lines=3),
    ):
        assert (found.details.dataset.ids, found.warnings) == (("fly", "yeast"), ())
        assert len(found.details.dataset.homologs.between(["fly", "yeast"]).hits) == 3


def enzymes_of(code):
    dataset = atlas.load().select([code])
    index = dataset.catalogue.enzymes
    return "\n".join(ec for ec, has in zip(index.items, dataset.has(index)[0], strict=True) if has)


def test_a_genome_with_almost_no_reactions_is_left_out_but_a_reduced_one_stays():
    thin = {"thin.ec": "1.1.1.1\n2.7.1.1"}
    files = {
        "eco.ec": enzymes_of("eco"),
        "nasuia.ec": enzymes_of("ndl"),
        "carsonella.ec": enzymes_of("crp"),
        **thin,
    }
    found = uploaded(files)
    assert found.details.dataset.ids == ("carsonella", "eco", "nasuia")
    assert "left out 1 with too few reactions to be placed in a tree: thin" in found.warnings[0]
    for kept in uploaded(files, keep_small=True), uploaded(thin):
        assert "thin" in kept.details.dataset.ids and "so few reactions: thin" in kept.warnings[0]


def test_genomes_that_are_all_alike_are_noticed():
    own = enzymes_of("mge")
    assert "exactly the same reactions" in uploaded({"a": own, "b": own}).warnings[0]
    assert not uploaded({"a": own, "b": own, "c": enzymes_of("mpn")}).warnings
