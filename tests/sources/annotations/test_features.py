import gzip

import pytest

from metaphylo.api.importing import import_files
from metaphylo.errors import InputError
from metaphylo.importing.importer import import_inputs
from metaphylo.model.taxonomy import name_at
from tests.builders import import_report
from tests.sources.annotations.test_readers import profiles
from tests.sources.samples import file, reactions_of

RECORD = """LOCUS       NODE_1_length_38039_cov_15.45377038039 bp   DNA linear
DEFINITION  Made up.
SOURCE      Bacillus subtilis 168
  ORGANISM  Bacillus subtilis 168
            Bacteria; Bacillota; Bacilli; Bacillales; Bacillaceae;
            Bacillus.
FEATURES             Location/Qualifiers
     CDS             1..9
                     /locus_tag="{}"
                     /note="similar to EC 4.2.1.2"
                     /{}
ORIGIN
        1 atgaaataa
//
"""
GENBANK = RECORD.format("g1", 'EC_number="1.1.1.27"') + RECORD.format("g2", 'db_xref="EC:2.7.1.40"')
GFF = (
    "##gff-version 3\n"
    "c\tx\tCDS\t1\t9\t.\t+\t0\tID=g1;eC_number=1.1.1.27;Note=similar to EC 4.2.1.2\n"
    "c\tx\tCDS\t1\t9\t.\t+\t0\tID=x;locus_tag=g2;Dbxref=COG:1,EC:2.7.1.40\n##FASTA\n>c\nATG\n"
)


@pytest.mark.parametrize("text", [GENBANK, GENBANK.replace("\n", "\r\n"), GFF, GFF[16:]])
def test_ec_numbers_come_with_their_genes(text):
    assert profiles(text)["bin.34"].genes == {"1.1.1.27": ("g1",), "2.7.1.40": ("g2",)}


def test_genbank_names_its_organism():
    (organism,) = import_inputs([file(GENBANK, "a.gbk")]).dataset.organisms
    assert (organism.id, organism.name) == ("a", "Bacillus subtilis 168")
    assert name_at(organism.lineage, "family") == "Bacillaceae"


@pytest.mark.parametrize("text", [GENBANK[:-30], GFF[:28]])
def test_a_file_that_is_cut_short_is_refused(text):
    with pytest.raises(InputError, match=r"cut short|where GFF has 9"):
        profiles(text)


def imported(path):
    return import_files(path)


def test_real_files_give_the_counts_of_their_readme(shared_data):
    found = import_report(shared_data / "annotations/genbank", keep_small=True).details
    counts = {report.organism[:13]: report.read for report in found.reports if report.organism}
    assert counts == {
        "NC_000117.1": 197,
        "GCF_000318825": 1,
        "GCF_000304515": 180,
        "GCF_000093005": 262,
        "bakta": 578,
        "prokka": 616,
    }


@pytest.mark.parametrize(
    ("gff", "table", "kind"),
    [("prokka.gff.gz", "prokka.tsv", "enzymes"), ("bakta.gff3.gz", "bakta.tsv.gz", "kos")],
)
def test_gff_gives_the_ids_of_its_tools_table(shared_data, gff, table, kind):
    one, other = (
        imported(shared_data / "annotations" / p) for p in (f"genbank/{gff}", f"formats/{table}")
    )
    assert (one.ids, one.sources.keys()) == (other.ids, other.sources.keys())
    assert one.families[kind].ids == other.families[kind].ids


def test_ravens_table_gives_the_reactions_and_kos_of_its_model(shared_data):
    folder, species = shared_data / "yeasts", "Arxula_adeninivorans"

    def listed(name):
        with gzip.open(folder / name, "rt") as rows:
            return {row.split()[1] for row in rows if row.startswith(f"{species}\t")}

    dataset = imported(folder / f"raven-{species}.tsv.gz")
    (own,) = reactions_of(dataset).values()
    assert own >= listed("reactions.tsv.gz") & set(dataset.catalogue.reactions.items)
    assert set(dataset.families["kos"].ids) == listed("kos.tsv.gz")
