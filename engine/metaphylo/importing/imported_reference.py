"""A tree among the imported files, as the dataset's reference."""

from dataclasses import replace

from metaphylo.errors import InputError
from metaphylo.importing.formats import TreeFile
from metaphylo.importing.parsing import ParsedInputs
from metaphylo.io.files import File
from metaphylo.model.dataset import Dataset
from metaphylo.sources.reports import Report
from metaphylo.trees.formats import users_tree


def with_imported_reference(dataset: Dataset, parsed: ParsedInputs, given: File | None) -> Dataset:
    """The reference is the given tree, else the only one that was named among the files.

    A tree that merely lay in a folder is not taken: it may be an earlier result, which would
    then be scored against itself.
    """
    trees = [each.input for each in parsed.of(TreeFile)]
    named = [tree for tree in trees if not tree.in_folder]
    chosen = given or (named[0] if len(named) == 1 else None)
    parsed.reports += [
        Report(tree.name, problem="skipped: a reference tree must be given alone, by its name")
        for tree in trees
        if not chosen or tree.name != chosen.name
    ]
    if not chosen:
        return dataset
    try:
        tips = len(users_tree(dataset, chosen).tips)
    except InputError as error:
        if given:
            raise
        parsed.reports.append(Report.of_error(chosen.name, error))
        return dataset
    parsed.reports.append(
        Report(chosen.name, "reference tree", "", len(dataset), "organisms", tips)
    )
    return replace(dataset, reference=chosen.text())
