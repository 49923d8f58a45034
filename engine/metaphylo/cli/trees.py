"""The commands that give distances, trees and scores."""

from dataclasses import replace
from typing import Annotated

from metaphylo.cli import options
from metaphylo.cli.options import flag
from metaphylo.cli.terminal import emit, note, record, working
from metaphylo.errors import one_of
from metaphylo.methods.registry import method_named


def distances(
    method: options.Method = "rdl",
    data: options.Data = None,
    organisms: options.Organisms = None,
    preset: options.Preset = None,
    option: options.Options = None,
    seed: options.Seed = 0,
    format_: Annotated[str, flag("tsv or phylip.", "NAME", "--format")] = "tsv",
    threads: options.Threads = None,
    scheduler: options.Scheduler = None,
    output: options.Output = None,
) -> None:
    """Write a method's distance matrix."""
    from metaphylo.analyses.phylogeny import inference
    from metaphylo.methods.recipe import Recipe
    from metaphylo.trees.formats import MATRIX_FORMATS, write_matrix

    format_ = one_of(MATRIX_FORMATS, format_, "format")
    recipe = Recipe.of(method, options.named_values(option), seed=seed)
    dataset = options.selected(data, organisms, preset)
    with working(output, threads, scheduler):
        result = inference.distances(dataset, recipe)
    emit(write_matrix(result, format_), output)
    note(*result.notes)
    record(dataset, [recipe])


def tree(
    method: options.Method = "rdl",
    data: options.Data = None,
    organisms: options.Organisms = None,
    preset: options.Preset = None,
    option: options.Options = None,
    builder: options.Builder = None,
    seed: options.Seed = 0,
    support: Annotated[int, flag("Jackknife replicates for support values.", "N")] = 0,
    outgroup: Annotated[str, flag("Root on these organisms, not at the midpoint.", "IDS")] = "",
    names: Annotated[bool, flag("Full names as tips, in place of ids.", None, "--names")] = False,
    format_: Annotated[
        str, flag("newick, nexus, phyloxml, itol (colours), svg or html.", "NAME", "--format")
    ] = "newick",
    against: Annotated[
        str | None, flag("Figures: face another method's tree, or 'reference'.", "NAME")
    ] = None,
    reference: options.Reference = None,
    shape: Annotated[str, flag("Figures: rectangular or circular.", "NAME")] = "rectangular",
    colour: Annotated[str | None, flag("Figures and iTOL: the rank to colour by.", "RANK")] = None,
    collapse: Annotated[str, flag("Figures: auto, none or a rank.", "RANK")] = "auto",
    threads: options.Threads = None,
    scheduler: options.Scheduler = None,
    output: options.Output = None,
) -> None:
    """Write a method's tree, as a tree file or a figure."""
    from metaphylo.analyses.selection import choosing
    from metaphylo.figures import exports
    from metaphylo.figures.colouring import by_rank
    from metaphylo.figures.trees import Scene, composition
    from metaphylo.model.taxonomy import RANKS

    format_ = one_of(exports.FORMATS, format_, "format")
    shape = one_of(composition.SHAPES, shape, "shape")
    collapse = one_of(["auto", "none", *RANKS], collapse, "rank")
    method, own = method_named(method).name, options.named_values(option)
    dataset = options.selected(data, organisms, preset, reference)
    scene = replace(Scene.of(dataset), collapse=collapse)
    if colour:
        rank = one_of(RANKS, colour, "rank")
        scene = replace(scene, colouring=by_rank(dataset.organisms, rank))
    root = choosing.of_list(dataset, outgroup)
    with working(output, threads, scheduler):
        subjects = composition.subjects_of(dataset, [method, against], own, builder, seed, support)
        subjects = [subject.rooted(root) for subject in subjects]
        text = exports.Exports(dataset, subjects, scene, shape, names).write(format_)
    emit(text, output)
    for subject in subjects:
        note(*subject.notes, *subject.remarks)
        record(dataset, [subject.recipe] if subject.recipe else [])


def compare(
    data: options.Data = None,
    organisms: options.Organisms = None,
    preset: options.Preset = None,
    method: options.Methods = None,
    option: options.Options = None,
    builder: options.Builder = None,
    reference: options.Reference = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    scheduler: options.Scheduler = None,
    output: options.Output = None,
) -> None:
    """Score the methods' trees against the NCBI taxonomy."""
    from metaphylo.analyses.comparison import scoring
    from metaphylo.io.text import to_tsv
    from metaphylo.methods.recipe import Recipe

    recipes = Recipe.several(options.listed(method), options.named_values(option), builder, seed)
    dataset = options.selected(data, organisms, preset, reference)
    with working(output, threads, scheduler):
        result = scoring.compare(dataset, recipes)
    note(result.bias, *result.problems, *result.notes)
    emit(to_tsv(result.table), output)
    record(dataset, result.recipes)
