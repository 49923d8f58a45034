"""Named selections: the organisms of the two papers, with what the papers report."""

from dataclasses import dataclass

from metaphylo.analyses.traits import example
from metaphylo.errors import one_of


@dataclass(frozen=True)
class Preset:
    name: str
    title: str
    codes: str
    method: str = ""
    """The method whose paper uses this set."""
    groups: tuple[str, ...] = ()
    """The groups that the paper finds."""
    published: str = ""
    """The paper's cousin similarity to NCBI, with its rivals' in brackets."""

    @property
    def ids(self) -> list[str]:
        return self.codes.split()


_ALL = (
    Preset(
        "familiar",
        "Familiar bacteria and archaea",
        "eco stm ype hin vch pae nme bpe ccr atu hpy cje bsu sau lmo spn cac mtu sco syn ana "
        "dra tth mja mac afu pfu sso",
    ),
    Preset(
        "heymans-16",
        "The three domains (Heymans and Singh)",
        "afu mja aae hpy tma tpa cpn mge mpn hin sce syn mtu bsu eco dra",
        "mmal",
        ("afu mja", "mge mpn"),
        "over 0.3 (0.26)",
    ),
    Preset(
        "photosynthetic-10",
        "Photosynthetic bacteria and eukaryotes",
        "ana gvi pma pmm pmt syn syw tel ath cme",
        "mmal",
        ("ath cme", "pma pmm pmt syw"),
        "0.38 (0.19, 0.16)",
    ),
    Preset(
        "alberich-8",
        "Bacteria, archaea and rodents (Alberich and others)",
        "afu cpe hin lin mja mmu nme rno",
        "mmal",
        ("afu mja", "mmu rno", "cpe lin", "hin nme"),
        "0.31 (0.31)",
    ),
    Preset(
        "green-14",
        "Green sulfur and non-sulfur bacteria",
        "atm cap cau det dly hau rrs sti tro cch cte cts paa plt",
        "mmal",
        ("cch cte cts paa plt",),
        "0.20 (0.12)",
    ),
    Preset(
        "cyanobacteria-12",
        "Prochlorococcus and Synechococcus",
        "pmc pmn pma pmi pmm syf syc syx syw syd syr sye",
        "mmal",
        ("pmc pmn pma pmi pmm",),
        "0.14 (0.10)",
    ),
    Preset(
        "chor-tuller-19",
        "The three domains (Chor and Tuller)",
        "mka mac mma mth mja eco ecj ece ecc ypk cel dme ath sce ago spo rno mmu hsa",
        "rdl",
        (
            "mka mac mma mth mja",
            "eco ecj ece ecc ypk",
            "cel dme ath sce ago spo rno mmu hsa",
            "rno mmu hsa",
            "cel dme",
            "sce ago spo",
        ),
    ),
    Preset(
        example.PRESET,
        "Bacteria and archaea with five known traits (model-labelled)",
        " ".join(example.example_ids()),
    ),
)
PRESETS = {preset.name: preset for preset in _ALL}
DEFAULT = PRESETS["familiar"]


def preset_named(name: str) -> Preset:
    return PRESETS[one_of(PRESETS, name, "preset")]
