import pytest

from metaphylo.errors import InputError
from metaphylo.importing.importer import import_inputs
from metaphylo.model.catalogue import Step
from metaphylo.sources import kgml
from tests.sources.samples import chain, file, kgml_text

TEXT = kgml_text("xyz", chain("xyz:1 xyz:2"))


def parsed(content):
    return kgml.parse(file(content, "map.xml"))


def test_names_with_several_ids():
    row = "ec:1.1.1.1 ec:1.1.1.-", "rn:R2 rn:R1", "dr:D00001 cpd:C00009", "gl:G00002 gl:G00001"
    assert parsed(kgml_text("ec", [row])).steps == (
        Step("00010", ("R1", "R2"), ("1.1.1.-", "1.1.1.1"), ("C00009",), ("G00001",), False),
    )


def test_an_entry_alone_is_no_reaction():
    lacking = '<entry id="7" name="ko:K00001" reaction="rn:R90007"/></pathway>'
    pathway = parsed(TEXT.replace("</pathway>", lacking))
    assert [step.reactions for step in pathway.steps] == [("R90001",)]
    assert pathway.genes == {"R90001": ("xyz:1", "xyz:2")}
    assert pathway.named == {"R90001", "R90007"}


def test_a_reaction_without_an_id_finds_its_entry_by_name():
    text = kgml_text("ko", chain("ko:K00001")).replace('<reaction id="0"', "<reaction")
    assert parsed(text).steps[0].orthologs == ("K00001",)


@pytest.mark.parametrize("content", ["\n\n" + TEXT, "\ufeff" + TEXT, TEXT.encode("utf-16")])
def test_a_map_reads_alike_however_it_is_saved(content):
    assert kgml.recognises(file(content))
    assert parsed(content) == parsed(TEXT)


def test_a_map_cut_anywhere_is_refused():
    for end in range(len(TEXT.rstrip())):
        with pytest.raises(InputError, match=r"^map\.xml"):
            import_inputs([file(TEXT[:end], "map.xml")])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</pathway>\n", "", "line 7: the file is cut short"),
        ("</reaction>", "</entry>", "line 6: broken XML: mismatched tag"),
        ('org="xyz"', "", "line 3: the pathway's org is missing"),
        ('number="00010"', 'number="x"', "line 3: the pathway's number"),
        ('"irreversible"', '"maybe"', "line 5: a reaction's type"),
        ('"cpd:C90001"', '""', "line 6: a substrate's name"),
        ("</reaction>", '<product name="C"/>' * 100, "line 6: .* more than 100 products"),
        ("</reaction>", "<a>" * 20, "line 6: elements are nested more than 16 deep"),
        ('version="1.0"', 'version="1.0" encoding="none"', "line 1: .*unknown encoding"),
    ],
)
def test_a_bad_map_is_refused_with_its_line(old, new, message):
    with pytest.raises(InputError, match=rf"^map\.xml, {message}"):
        parsed(TEXT.replace(old, new))


def test_entities_are_refused():
    doctype = '<!DOCTYPE pathway [<!ENTITY a "text">]>'
    with pytest.raises(InputError, match="line 2: the DOCTYPE declares entities"):
        parsed(kgml_text("xyz", chain("&a;"), doctype=doctype))


def test_the_dtd_is_not_loaded(tmp_path):
    dtd = tmp_path / "kgml.dtd"
    dtd.write_text('<!ATTLIST pathway title CDATA "from the DTD">')
    text = kgml_text("xyz", chain("xyz:1"), doctype=f'<!DOCTYPE pathway SYSTEM "{dtd.as_uri()}">')
    assert parsed(text.replace('title="Map 00010"', "")).title == ""


def test_sizes_are_limited(monkeypatch):
    monkeypatch.setattr(kgml.reading, "MAX_BYTES", 5000)
    with pytest.raises(InputError, match="the limit for one KGML file"):
        parsed(TEXT + " " * 5000)
    repeated = '<reaction id="0" name="R" type="reversible"/>' * 10 + "</pathway>"
    with pytest.raises(InputError, match="its reactions name over"):
        parsed(kgml_text("xyz", chain("xyz:1 " * 100)).replace("</pathway>", repeated))
