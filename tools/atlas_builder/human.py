"""Human's reactions, from Human-GEM."""

import zipfile
from xml.etree import ElementTree

from .catalysts import Links

NAME = "Human-GEM"
CODE = "hsa"
TAXID = 9606
_RESOURCE = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}resource"


def reactions(humangemlib: zipfile.Path, enzymes: Links) -> set[str]:
    """The KEGG reactions that its reactions with a gene name, by id or by EC number.

    By id alone, it would have little over half of what KEGG lists for human.
    """
    model = ElementTree.fromstring((humangemlib / "Human-GEM.xml").read_bytes())
    cited: dict[str, set[str]] = {}
    for reaction in model.iterfind(".//{*}reaction"):
        if reaction.find(".//{*}geneProductRef") is not None:
            for item in reaction.iterfind(".//{*}li"):
                *_, database, id_ = item.attrib[_RESOURCE].split("/")
                cited.setdefault(database, set()).add(id_)
    numbers = {ec for ec in cited["ec-code"] if "-" not in ec}
    return cited["kegg.reaction"] | {r for r, own in enzymes.items() if numbers.intersection(own)}
