"""A tree among the imported files, as the dataset's reference."""

from dataclasses import replace

from metaphylo.analyses.phylogeny.reference import users_tree
from metaphylo.errors import InputError
from metaphylo.importing.importer import Imported
from metaphylo.io.files import File
from metaphylo.sources.reports import Report


def with_imported_reference(imported: Imported, given: File | None = None) -> Imported:
    """The reference is the given tree, else the only one that was named among the files.

    A tree that merely lay in a folder is not taken: it may be an earlier result, which would
    then be scored against itself.
    """
    named = [tree for tree in imported.trees if not tree.in_folder]
    chosen = given or (named[0] if len(named) == 1 else None)
    reports = [
        Report(tree.name, problem="skipped: a reference tree must be given alone, by its name")
        for tree in imported.trees
        if not chosen or tree.name != chosen.name
    ]
    dataset = imported.dataset
    if chosen:
        try:
            tips = len(users_tree(dataset, chosen).tips)
        except InputError as error:
            if given:
                raise
            reports.append(Report.of_error(chosen.name, error))
        else:
            dataset = replace(dataset, reference=chosen.text())
            reports.append(
                Report(chosen.name, "reference tree", "", len(dataset), "organisms", tips)
            )
    return replace(
        imported, dataset=dataset, reports=tuple(sorted([*imported.reports, *reports])), trees=()
    )
