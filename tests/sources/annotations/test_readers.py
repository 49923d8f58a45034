import pytest
from hypothesis import given
from hypothesis import strategies as st

from metaphylo.analyses.modules.characters import genes_behind
from metaphylo.errors import InputError
from metaphylo.importing.formats import ImportOptions
from metaphylo.importing.importer import import_inputs
from metaphylo.importing.parsing import ParsedInputs
from metaphylo.sources.annotations import roles
from metaphylo.sources.annotations.splitting import splitter
from metaphylo.sources.networks import Network
from metaphylo.sources.profiles import Profile
from tests.sources.samples import file, reactions_of

KOS = {"K00016", "K00873"}
EGGNOG = (
    "## emapper-2.1.12\n#query\tseed_ortholog\tDescription\tEC\tKEGG_ko\tKEGG_Reaction\tPFAMs\n"
    'g1\t1.a\t"a stray quote\t1.1.1.27\tko:K00016\tR00703,R01000\t-\n'
    "g2\t1.b\tlike K00001\t2.7.1.40\tko:K00873\tR00200\t-\n"
    "g3\t1.c\t-\t-\t-\t-\t-\n## 3 queries scanned\n"
)
KOFAM = (
    "# gene name  KO  thrshld  score  E-value KO definition\n#------ ---\n"
    "* g1  K00016  300.1  400.2  1e-99 lactate dehydrogenase [EC:1.1.1.27]\n"
    "  g1  K00024  300.1  350.0  1e-20 malate dehydrogenase\n"
    "* g2  K00873  -  400.2  1e-99 pyruvate kinase\n"
)
DRAM = "\tfasta\tstart_position\tstrandedness\tko_id\tkegg_hit\n"


def parsed(content, split="", columns=""):
    options = ImportOptions({"": split}, columns={"": roles.parse(columns)} if columns else {})
    found = ParsedInputs.in_files([file(content, "bin.34.emapper.annotations")], options)
    found.require_used([report.file for report in found.reports])
    return found


def profiles(text, split="", columns=""):
    return {each.organism: each for each in parsed(text, split, columns).of(Profile)}


def ids_of(text, split=""):
    return {name: set(each.ids) for name, each in profiles(text, split).items()}


@pytest.mark.parametrize(
    "text",
    [
        "#query_name\tseed_eggNOG_ortholog\tKEGG_KOs\tOGs\ng1\t1.a\tK00016\tx\ng2\t1.b\tK00873\t\n",
        "g1\t1.a\t1e-9\t50\t\t\tK00016\t\t\t\t\t\tx\ng2\t1.b\t0.0\t9\t\t\tK00873\t\t\t\t\t\tK00001\n",
        KOFAM,
        "".join(line for line in KOFAM.splitlines(True) if line[0] == "*"),
        "#,gene name,KO,thrshld,score\n*,g1,K00016,1,2\n,g1,K00024,2,1\n*,g2,K00873,,2\n",
        "g0\ng1\tK00016\ng2\tK00873\ng3\t\n",
        "g1\tK00016\tldh\t400\tK00024\t20\ng0\t\t\t3\tK00001\t2\ng2\tK00873\tpyk\t300\n",
        '\ufeffMy KOs\r\n\r\n"g1";"ko:k00016"\r\ng0;\r\ng2;K00873',
        "g1 K00016\ng2 K00873\n",
        "Gene ID,note,KO\ng1,like K00001,K00016\ng2,,K00873\ng3,,NA\n",
        "gene\tko\tscore\ng1\tK00016\t50\ng2\tK00873\t0\n",
        "gene\tko\tcount\ng1\tK00016\t5\ng2\tK00873\t1\ng3\tK00001\t0\n",
    ],
)
def test_kos_come_with_their_genes(text):
    assert profiles(text)["bin.34"].genes == {"K00016": ("g1",), "K00873": ("g2",)}


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("K00016\nK00873\nK00016\n", KOS),
        ("KO\nko:K00016\nNA\n\nko:K00873", KOS),
        ("K00016, K00873", KOS),
        ("K00016 lactate dehydrogenase [EC:1.1.1.27]\nK00873 pyruvate kinase\n", KOS),
        ("K00016\t2\nK00001\t0\nK00873\t1\n", KOS),
        ("ko\tcount\nK00016\t2\nK00001\t0\nK00873\t1\n", KOS),
        ("EC:1.1.1.27\nEC 2.7.1.40\n3.4.-.-\n", {"1.1.1.27", "2.7.1.40", "3.4.-.-"}),
        ("locus_tag\tftype\tgene\tEC_number\tproduct\ng\tCDS\t1.1.1.27\tldh\n", {"1.1.1.27"}),
        ("rn:R00200\nR00703\n", {"R00200", "R00703"}),
        (EGGNOG, KOS),
        (EGGNOG + EGGNOG, KOS),
        (EGGNOG.replace("like K00001", '"two\nlines"'), KOS),
        (
            "locus_tag\tftype\tEC_number\ng1\tCDS\t1.1.1.27\ng2\ttRNA\t\n",
            {"1.1.1.27"},
        ),
    ],
)
def test_one_genome_is_named_after_its_file(text, ids):
    assert ids_of(text) == {"bin.34": ids}


@pytest.mark.parametrize(
    "text",
    [
        f"{DRAM}a_1\ta\t1\t1\tK00016,K00873\t\nb_1\t001\t1\t1\tK00016\tK00001\n",
        f"{DRAM[1:]}a_1\ta\t1\t1\tK00016,K00873\tx\nb_1\t001\t1\t1\tK00016\tx\n",
        f"{DRAM[:-4]}id\na_1\ta\t1\t1\tK00016,K00873\teco:b1\nb_1\t001\t1\t1\tK00016\t\n",
        "genome,ko\na,K00016,K00873\n001,K00016\n",
        "ko\tgenome\nK00016\t001\nK00016\ta\nK00873\ta\n",
        "sequence\tK00016\tK00873\tK00001\tmetadata_NSTI\na\t1\t2\t0\t0.1\n001\t0.5\t0.0\t0\t0.2\n",
        "K00016\tK00873\na\t1\t2\n001\t1\t0\n",
        "K00016\tK00873\tgenome\n1\t2\ta\n1\t0\t001\n",
        "# biom\n#OTU ID\ta\t001\tnote\nK00016\t1\t3\tldh\nK00873\t1\t0\tpyk\nK00001\t0\t0\tx\n",
        '"a";"001"\n"K00016";1,5;2\n"K00873";0,1;0,0\n',
        "gene,a,001,Total\nK00016: ldh,TRUE,TRUE,2\nK00873: pyk,TRUE,FALSE,1\nTotal,2,1,3\n",
    ],
)
def test_tables_name_their_genomes(text):
    assert ids_of(text) == {"a": KOS, "001": {"K00016"}}


def test_names_with_many_ids_are_genomes_not_genes():
    text = "".join(f"{name}\tK{n:05}\n" for name in ("eco", "bsu") for n in range(40))
    assert {name: len(ids) for name, ids in ids_of(text).items()} == {"eco": 40, "bsu": 40}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (EGGNOG.replace("ko:K00873", "kinase"), ", line 4: 'kinase' is not a KO"),
        ("gene,reaction\ng1,R00200\ng2,R00703 R010\n", ", line 3: 'R010' is not a reaction id"),
        (EGGNOG[: EGGNOG.index("\tko:K00873")], ", line 4: the row is cut short"),
        (KOFAM.replace("*", " "), ": none of its 3 hits has the \\*"),
        (KOFAM + "* g3  K008", ", line 6: expected a gene"),
        ("g1\tK00016\ng2\tK00873\ng3\tK008\n", ", line 3: .* names no KO"),
        ("K00016\nK0873\nK00001\n", ", line 2: 'K0873' names no KO"),
        ("K00016\t1\t0\nK00873\t0\t1\n", ", line 1: a table of counts needs a header"),
        ("sequence\tK00016\tK00873\n", ", line 1: a header of ids, but no rows"),
        ("ko\ta\tb\nK00016\t1\t1\nK00001\t1\t1\nK00873\t-1\t1\n", ", line 4: '-1' is not a count"),
        ("ko\ta\tb\nK00016\t1\t1\nK00873\t1", ", line 3: the row is cut short"),
        ("ko\ta\ta\nK00016\t1\t2\n", ", line 1: the genome 'a' is listed twice"),
        ("genome,gene,ko\na,g1,K00016\n,g2,K00873\n", ", line 3: the genome is missing"),
        ("a\tg1\tK00016\na\tg2\tK00873\nb\ta\tK00873\n", ": say with --columns .* column 1"),
        (f"{DRAM}a_1\ta\t1\t1\t\t\n", ": no gene has a KO"),
        ("Our genomes\nMost have K00016 twice\nSee K00873 too\n", ", line 1: "),
        (">g1\nMKV\n", ": sequences; annotate them first"),
    ],
)
def test_a_defect_is_named_with_its_line(text, message):
    with pytest.raises(InputError, match=rf"^bin\.34\.emapper\.annotations{message}"):
        profiles(text)


@pytest.mark.parametrize(
    "text",
    [
        "R00001\tR00002\nR00002\tR00003\nR00003\tR00001\n",
        "source,target,reaction\nC00001,C00002,R00001\nC00002,C00003,R00002\n",
    ],
)
def test_edges_between_kegg_ids_are_no_annotation(text):
    assert parsed(text).of(Network)


def test_genes_stand_behind_their_reactions():
    dataset = import_inputs([file(EGGNOG + "g0\t1.d\t-\t-\tko:K00873\t-\t-\n", "a")]).dataset
    assert genes_behind(dataset, "a", "R00200") == ("g0", "g2")
    assert genes_behind(dataset, "a", "1.1.1.27") == ("g1",)


def test_a_bakta_gene_counts_by_its_ko_else_by_its_ec_numbers():
    text = (
        "# Annotated with Bakta\n#Sequence Id\tLocus Tag\tDbXrefs\n"
        "c\tg1\tEC:4.2.1.2, KEGG:K00016, SO:0001217\nc\tg2\tEC:2.7.1.40, UniRef:UniRef50_K00001\n"
    )
    dataset = import_inputs([file(text, "a")]).dataset
    assert [genes_behind(dataset, "a", id_) for id_ in ("R00703", "R00200")] == [("g1",), ("g2",)]
    assert "R01082" not in reactions_of(dataset)["a"]  # of 4.2.1.2


@pytest.mark.parametrize(
    ("rule", "genome"),
    [("1", "bin"), ("2", "bin.34"), ("NODE", "bin.34"), ("_", "bin.34"), ("9", ""), ("|", "")],
)
def test_split_rules(rule, genome):
    assert splitter(rule)("bin.34_NODE_2_1") == genome


def test_a_split_parts_genomes_or_names_the_gene_that_it_does_not_fit():
    text = "a_1\tK00016\nb_1\tK00016\na_2\tK00873\n"
    assert ids_of(text, "_") == {"a": KOS, "b": {"K00016"}}
    with pytest.raises(InputError, match="line 4: the split '_' does not fit 'c'"):
        profiles(text + "c\tK00001\n", "_")


def test_a_split_is_suggested_for_genomes_but_not_for_contigs():
    def suggestion(pairs):
        text = "".join(f"{name}_{n}\tK0{n}\n" for name, n in pairs)
        return import_inputs([file(text + "bin_1_0\tK00016\n")]).gene_names[0].suggested_rule

    ribosomal = range(2863, 2883)
    assert suggestion((name, n) for name in ("bin_1", "bin_2") for n in ribosomal) == "2"
    assert suggestion((f"contig_{n % 2}", n) for n in ribosomal) == ""


@given(
    st.sampled_from([EGGNOG, KOFAM, "g1\tK00016\ng2\n", "ko,a,b\nK00016,1,0\nK00873,2,1\n"]),
    st.integers(0, 250),
    st.integers(0, 9),
    st.text('\t\n\r",;| #*.1K\0é', max_size=8),
)
def test_damage_gives_ids_or_one_line(text, place, lost, inserted):
    place %= len(text)
    try:
        found = parsed(text[:place] + inserted + text[place + lost :])
    except InputError as error:
        assert str(error).startswith("bin.34") and str(error).isprintable()
    else:
        assert found.of(Network) or any(each.ids for each in found.of(Profile))
