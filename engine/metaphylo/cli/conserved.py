"""The command that finds conserved nodes and regions."""

from pathlib import Path
from typing import Annotated

from metaphylo.cli import options
from metaphylo.cli.options import flag
from metaphylo.cli.terminal import emit, note, note_provenance, working
from metaphylo.errors import one_of

FORMATS = ("tsv", "graphml", "svg")


def conserved(
    data: options.Data = None,
    organisms: options.Organisms = None,
    preset: options.Preset = None,
    radius: Annotated[int, flag("d: the hops around a node that are compared.", "D")] = 3,
    threshold: Annotated[float | None, flag("c: the highest score. Default: 0.9.", "C")] = None,
    share: Annotated[
        float | None, flag("p: choose c so that fewer than this share of nodes pass.", "P")
    ] = None,
    pairs: Annotated[int | None, flag("k: in how many pairs. Default: half.", "K")] = None,
    homologs: Annotated[
        Path | None, flag("BLAST tabular output, or two ids and a score.", "FILE")
    ] = None,
    format_: Annotated[
        str | None, flag("tsv, graphml or svg. Default: by -o, else tsv.", "NAME", "--format")
    ] = None,
    table: Annotated[str, flag("For tsv: nodes, regions, edges or pathways.", "NAME")] = "nodes",
    region: Annotated[int, flag("For svg: which region.", "N")] = 1,
    threads: options.Threads = None,
    output: options.Output = None,
) -> None:
    """List the nodes whose neighbourhoods evolution kept, and their regions."""
    from metaphylo.analyses.conserved import reports
    from metaphylo.analyses.conserved.networks import networks_of
    from metaphylo.analyses.conserved.regions import conserve
    from metaphylo.io.files import File
    from metaphylo.io.text import to_tsv
    from metaphylo.sources.side_tables.homologs import read_homologs

    ending = output.suffix[1:].lower() if output else ""
    format_ = one_of(FORMATS, format_ or (ending if ending in FORMATS else "tsv"), "format")
    table = one_of(reports.TABLES, table, "table")
    dataset = options.selected(data, organisms, preset)
    hits = read_homologs(File.read(homologs)) if homologs else None
    with working(output, threads):
        found = conserve(networks_of(dataset, hits), radius, threshold, pairs, share)
    if format_ == "svg":
        from metaphylo.figures.conserved.graphs import region_figure

        emit(region_figure(found, found.region(region)), output)
    elif format_ == "graphml":
        emit(reports.graphml(found), output)
    else:
        emit(to_tsv(reports.TABLES[table](found)), output)
    note(found.networks.note, found.summary())
    note_provenance(found.provenance())
