"""Follows a page of the manual: runs its ``sh`` and ``python`` blocks, in order."""

import gzip
import io
import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
from Bio import Phylo

import metaphylo

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.DOTALL | re.MULTILINE)
STUDY = {
    "metabolism/Metabolism-All-ko_hits-MATRIX.txt": "ko_hits-MATRIX.txt",
    "Core-genome phylogeny/tree.nwk": "tree.nwk",
    "Core-genome phylogeny/annotation_table.txt": "annotation_table.txt",
}
DOWNLOADS = {
    "kos.csv": "oxygen/kos.csv.gz",
    "labels.csv": "oxygen/labels.csv",
    "archaea.tsv.gz": "archaea/kos.tsv.gz",
    "names.csv.gz": "archaea/metadata.csv.gz",
}


def download(page, shared_data):
    """Puts a page's files where its ``curl`` commands would."""
    for name in re.findall(r"^curl -o (\S+)", page.read_text(), re.MULTILINE):
        file = shared_data / DOWNLOADS[name]
        is_unpacked = file.suffix == ".gz" and not name.endswith(".gz")
        Path(name).write_bytes((gzip.decompress if is_unpacked else bytes)(file.read_bytes()))


def clone_study(shared_data):
    """Puts the files of 0.2.0's tutorial where its ``git clone`` would."""
    for cloned, name in STUDY.items():
        Path("study", cloned).parent.mkdir(parents=True, exist_ok=True)
        Path("study", cloned).symlink_to(shared_data / "arsenophonus" / name)


def follow(page, cli):
    """Checks that each command gives what its format promises. Returns their standard error."""
    names, said = {}, []
    for language, text in BLOCK.findall(page.read_text()):
        if language == "python":
            exec(text, names)
            continue
        for line in text.replace("\\\n", " ").splitlines():
            words = shlex.split(line, comments=True)
            if words[:1] == ["echo"]:
                Path(words[3]).write_text(words[1] + "\n")
            elif words[:1] == ["printf"]:
                Path(words[3]).write_text(words[1].replace("\\n", "\n"))
            elif words[:1] == ["metaphylo"] and words[1] != "app":
                printed = cli(*words[1:])
                _check(words, printed)
                said.append(printed.err)
    return "".join(said)


def _check(words, printed):
    if "-o" in words:
        _assert_well_formed(Path(words[words.index("-o") + 1]))
    elif words[1] in ("tree", "perturbed-tree"):
        assert Phylo.read(io.StringIO(printed.out), "newick").count_terminals() > 2
    elif {"--dry-run", "--refresh", "clear"} & set(words):
        assert re.search("request|Refreshed|Cleared", printed.out + printed.err)
    else:
        assert not pd.read_csv(io.StringIO(printed.out), sep="\t").iloc[:, 1:].empty


def _assert_well_formed(file):
    """The file is what its ending says, and is not empty."""
    if file.suffix == ".metaphylo":
        assert len(metaphylo.load(file))
    elif file.suffix in (".nwk", ".nex"):
        assert (
            Phylo.read(file, "newick" if file.suffix == ".nwk" else "nexus").count_terminals() > 2
        )
    elif file.suffix in (".svg", ".graphml", ".xml"):
        assert len(list(ElementTree.parse(file).iter())) > 10
    elif file.suffix in (".tsv", ".csv"):
        table = pd.read_csv(file, sep="," if file.suffix == ".csv" else "\t")
        assert not table.iloc[:, 1:].empty
    else:
        starts = {
            ".txt": b"DATASET_",
            ".phy": b"   ",
            ".html": b"<!doctype",
            ".pdf": b"%PDF",
            ".png": b"\x89PNG",
            ".zip": b"PK",
        }
        assert file.read_bytes().startswith(starts[file.suffix])
