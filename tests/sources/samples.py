"""Small made-up input files. Their ids look like KEGG's, but the atlas knows none of them."""

from metaphylo.importing.importer import import_inputs
from metaphylo.io.files import File

DOCTYPE = '<!DOCTYPE pathway SYSTEM "http://127.0.0.1:9/KGML_v0.7.2_.dtd">'


def kgml_text(org, reactions, number="00010", doctype=DOCTYPE):
    """A map from (entry names, reaction ids, substrate, product) rows, one element a line."""
    lines = ['<?xml version="1.0"?>', doctype]
    lines.append(f'<pathway org="{org}" number="{number}" title="Map {number}">')
    for id_, (names, ids, _, _) in enumerate(reactions):
        lines.append(f'<entry id="{id_}" name="{names}" reaction="{ids}"/>')
    for id_, (_, ids, substrate, product) in enumerate(reactions):
        lines.append(f'<reaction id="{id_}" name="{ids}" type="irreversible">')
        lines.append(f'<substrate name="{substrate}"/><product name="{product}"/></reaction>')
    return "\n".join([*lines, "</pathway>\n"])


def chain(*names):
    """Reactions R90001, R90002 … in a row, with these entry names."""
    return [
        (name, f"rn:R9000{n}", f"cpd:C9000{n}", f"cpd:C9000{n + 1}")
        for n, name in enumerate(names, start=1)
    ]


def file(content, name="table.tsv"):
    return File.of(name, content if isinstance(content, bytes) else content.encode())


REFERENCE = file(kgml_text("ec", chain("ec:1.1.1.1", "ec:2.2.2.2", "ec:3.3.3.-")), "ec00010.xml")
ENZYMES = "organism\tec\na\t1.1.1.1 2.2.2.2\nb\t2.2.2.2\n"


def imported(table=ENZYMES, **options):
    """An enzyme table on the reference map, with other tables given as text."""
    tables = {role: file(text, f"{role}.tsv") for role, text in options.items()}
    return import_inputs([file(table)], maps=[REFERENCE], **tables)


def reactions_of(dataset):
    index = dataset.catalogue.reactions
    return {
        id_: {reaction for reaction, has in zip(index.items, row, strict=True) if has}
        for id_, row in zip(dataset.ids, dataset.has(index), strict=True)
    }
