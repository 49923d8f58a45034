"""The annotation tools whose tables are known by their own headers."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from metaphylo.sources.profiles import IdKind


@dataclass(frozen=True)
class Tool:
    name: str
    signs: tuple[str, ...]
    """A header that has all the headings of one of these is the tool's."""
    own: str | None
    """Its other headings. Any further column was added by the user. None if they vary."""
    ids: Mapping[str, IdKind] = field(default_factory=dict)
    """Columns in which ids stand among those of other databases."""
    genomes: str = ""
    """Its headings for the genome, best first, where they are not the usual ones."""

    def wrote(self, headings: set[str]) -> bool:
        return any(headings.issuperset(signs.split()) for signs in self.signs)


EGGNOG = Tool(
    "eggNOG-mapper",
    ("seedortholog", "seedeggnogortholog", "query keggko"),
    "seedortholog seedeggnogortholog seedorthologevalue seedorthologscore evalue score eggnogogs "
    "maxannotlvl preferredname predictedgenename gos goterms keggrclass keggtc cazy biggreaction "
    "biggreactions besttaxlevel annotationtaxscope ogs bestog bestogevaluescore matchingogs "
    "narrogname narrogcat narrogdesc bestogname bestogcat bestogdesc taxonomicscope eggnoghmmdesc "
    "eggnogannot eggnogfreetextdesc besteggnogog annot md5 taxceiling taxscopeused taxscope "
    "farthestdonortaxid farthestdonorlineage",
)
DRAM = Tool("DRAM", ("startposition strandedness",), None)
PROKKA = Tool("Prokka", ("locustag ftype",), "")
BAKTA = Tool("Bakta", ("locustag dbxrefs",), "", {"dbxrefs": IdKind.ORTHOLOG})
KOFAMSCAN = Tool("KofamScan", ("genename ko thrshld",), "")
ANVIO = Tool(
    "anvi'o",
    ("genecallersid source accession", "genecallerid enzyme", "genecallerid ko contig"),
    "dbname uniqueid",
    dict.fromkeys(("accession", "enzyme", "ko"), IdKind.ORTHOLOG),
    "binname genomename contigname dbname",
)
MICROBEANNOTATOR = Tool(
    "MicrobeAnnotator",
    ("queryid konumber koproduct",),
    "proteinid taxonomy compartmentgo processgo interpro",
)
RAVEN = Tool("RAVEN", ("equation geneassociation miriam",), None, {"miriam": IdKind.REACTION})
RAST = Tool("RAST", ("featureid location function figfam",), None, {"function": IdKind.ENZYME})
TOOLS = EGGNOG, DRAM, PROKKA, BAKTA, KOFAMSCAN, ANVIO, MICROBEANNOTATOR, RAVEN, RAST
DRAM_SUMMARY = frozenset({"geneid", "genedescription", "module", "header"})
