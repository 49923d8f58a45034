"""The command that finds the metabolism that goes with a trait."""

from typing import Annotated, Any

from metaphylo.cli.command import on_selection
from metaphylo.cli.formats import TABLE
from metaphylo.cli.options import Seed, flag


@on_selection(TABLE)
def traits(
    dataset: Any,
    trait: Annotated[
        str,
        flag("A column of the metadata, or COLUMN=CLASS for one class against the rest.", "COLUMN"),
    ],
    of: Annotated[str, flag("reactions, kos, enzymes or modules.", "KIND")] = "reactions",
    tree: Annotated[
        str, flag("auto (--reference, else the taxonomy), taxonomy or a method.", "NAME")
    ] = "auto",
    outgroup: Annotated[str, flag("Root the tree on these organisms.", "IDS")] = "",
    seed: Seed = 0,
) -> Any:
    """List what goes with a trait, beyond common descent; or draw it beside the tree."""
    from metaphylo.api import traits

    test: dict[str, Any] = {"of": of, "tree": tree, "outgroup": outgroup or (), "seed": seed}
    return traits.traits(dataset, trait, **test)


COMMANDS = (traits,)
