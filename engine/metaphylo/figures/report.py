"""A stand-alone HTML page: the figure, and all that is needed to make it again."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from metaphylo.model.taxonomy import lineage_text
from metaphylo.trees.scores import SCORES, Scores
from metaphylo.version import __version__

_STYLE = """
body { font: 15px/1.5 Arial, sans-serif; color: #1f2430; max-width: 1250px; margin: 2em auto;
  padding: 0 1em; overflow-wrap: anywhere; }
svg { max-width: 100%; height: auto; } h2 { font-size: 1.15em; margin-top: 1.8em; }
table { border-collapse: collapse; }
td, th { text-align: left; vertical-align: top; padding: 3px 16px 3px 0;
  border-bottom: 1px solid #ddd; overflow-wrap: normal; }
"""


def report(
    dataset: Dataset,
    title: str,
    figure: str,
    notes: Iterable[str],
    recipes: Mapping[Recipe, Scores],
    reference: str,
) -> str:
    """``figure`` is an SVG, and ``reference`` the title of what the trees were scored against."""
    title = escape(f"{title}: {len(dataset):,} organisms")
    scores = [
        [recipe.method.title, *(_number(getattr(scored, name)) for name in SCORES)]
        for recipe, scored in recipes.items()
    ]
    parameters = [
        [
            r.method.title,
            ", ".join(
                f"{k} = {v}" for k, v in (*r.options, ("builder", r.builder), ("seed", r.seed))
            ),
        ]
        for r in recipes
    ]
    citations = [recipe.method.citation for recipe in recipes if recipe.method.citation]
    citations.append(f"metaphylo {__version__}: evolutionary trees from metabolic networks.")
    organisms = [[o.name, o.id, o.source, lineage_text(o.lineage)] for o in dataset.organisms]
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title><style>{_STYLE}</style></head>
<body><h1>{title}</h1>
{figure}
<p>{escape(" ".join(notes))}</p>
<h2>Scores against the {reference.replace("Reference", "reference")}</h2>
{_table(["Method", *(name.replace("_", " ").capitalize() for name in SCORES)], scores)}
<h2>Parameters</h2>
{_table(["Method", "Parameters"], parameters)}
<h2>Data</h2>
{_table([], [["content hash", dataset.digest], *dataset.provenance.items()])}
<h2>Citations</h2>
<ul>{"".join(f"<li>{escape(citation)}</li>" for citation in citations)}</ul>
<h2>Organisms</h2>
{_table(["Name", "Id", "Source", "Lineage"], organisms)}
</body></html>
"""


def _number(value: float | None) -> str:
    return "no score" if value is None else f"{value:.3f}"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    return f"<table>{row(header, 'th')}{''.join(row(cells, 'td') for cells in rows)}</table>"
