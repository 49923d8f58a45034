"""Which command runs which jobs. Flags follow from the jobs' options."""

from collections.abc import Mapping
from typing import NamedTuple


class Command(NamedTuple):
    summary: str
    jobs: str | Mapping[str, str] = ""
    """Names in `metaphylo`: the first that can write the format runs. Or such lists by --report."""
    maker: str = "selection:command"
    """What makes the function that Typer calls."""


HEADINGS = {
    "Start here": {
        "app": Command(
            "Open the dashboard. Other flags go to Streamlit.", maker="dashboard:command"
        ),
        "import": Command("Make a dataset from your own files.", maker="importing:command"),
        "tree": Command("Write a tree, as a tree file or a figure.", "figure"),
        "compare": Command("Score the methods' trees against the taxonomy or yours.", "compare"),
        "info": Command("List organisms with their sizes and lineages.", "info"),
    },
    "What organisms can do, and how it evolved": {
        "modules": Command("List or draw the modules that differ most.", "modules modules_figure"),
        "ancestors": Command(
            "Find what each branch gained and lost.", "ancestors ancestors_figure"
        ),
        "traits": Command("Find what goes with a trait, beyond descent.", "traits trait_figure"),
        "predict": Command("Predict a trait from the genes.", "predict prediction_figure"),
        "table": Command("Write the matrix of organisms by genes or reactions.", "table"),
        "search": Command("Find genes, reactions and modules by any name.", "search"),
        "module-steps": Command("List a module's steps and genes in one organism.", "module_steps"),
        "signature": Command("List what is enriched or depleted in a clade.", "signature"),
        "with-ancestor": Command("Write a dataset with an ancestor added.", "with_ancestor"),
    },
    "Distances, and what lies behind a tree": {
        "distances": Command("Write a method's distance matrix.", "distances"),
        "ordination": Command("Map the distances (PCoA).", "ordination ordination_figure"),
        "neighbours": Command("List an organism's nearest in the atlas.", "neighbours"),
        "lineages": Command(
            "Predict a lineage for each genome that has none.",
            "predicted_lineages with_predicted_lineages",
        ),
        "explain": Command("List what sets two organisms apart.", "explain"),
        "misfits": Command("List the organisms that lie far from their relatives.", "misfits"),
        "named-taxa": Command("List the taxa that each tree keeps whole.", "named_taxa"),
    },
    "The two papers' analyses": {
        "robustness": Command(
            "Put errors into the data, and score the trees.",
            {
                "replicates": "robustness",
                "splits": "split_survival survival_figure",
                "organisms": "moving_organisms",
                "triangles": "triangle_inequality",
                "drift": "simulated_drift",
                "recovery": "simulated_recovery",
            },
        ),
        "conserved": Command("Find the regions of networks that evolution kept.", "conserved"),
        "perturbed-tree": Command(
            "Write or draw the tree of one replicate of errors.", "perturbed_tree perturbed_figure"
        ),
        "pathway-curve": Command("Score trees on more and more pathways.", "pathway_curve"),
        "align-pathway": Command("Write MMAL's alignment of one pathway.", "align_pathway"),
    },
    "Datasets and downloads": {
        "select": Command("Save the chosen organisms as a dataset.", "select"),
        "fetch": Command(
            "Make a dataset from KEGG (academic use only).", maker="kegg:fetch_command"
        ),
        "cache": Command("Show or clear downloads, links and uploads.", maker="kegg:cache_command"),
    },
}
COMMANDS = {name: command for own in HEADINGS.values() for name, command in own.items()}
