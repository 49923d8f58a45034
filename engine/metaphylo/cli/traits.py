"""The command that finds the metabolism that goes with a trait."""

from typing import Annotated, Any

from metaphylo.cli import figure_flags
from metaphylo.cli.command import on_selection
from metaphylo.cli.formats import TABLE
from metaphylo.cli.options import Seed, flag


@on_selection([*TABLE, *figure_flags.PICTURES, "zip"])
def traits(
    dataset: Any,
    trait: Annotated[
        str,
        flag("A column of the metadata, or COLUMN=CLASS for one class against the rest.", "COLUMN"),
    ],
    format_: str,
    of: Annotated[str, flag("reactions, kos, enzymes or modules.", "KIND")] = "reactions",
    tree: Annotated[
        str, flag("auto (--reference, else the taxonomy), taxonomy or a method.", "NAME")
    ] = "auto",
    outgroup: Annotated[str, flag("Root the tree on these organisms.", "IDS")] = "",
    seed: Seed = 0,
    group: Annotated[int | None, flag("Figures: this group. Default: the strongest.", "N")] = None,
    shape: figure_flags.Shape = "rectangular",
    labels: Annotated[bool | None, flag("Figures: name the tips. Default: up to 100.")] = None,
) -> Any:
    """List what goes with a trait, beyond common descent; or draw it beside the tree."""
    from metaphylo.api import traits, traits_figure

    test: dict[str, Any] = {"of": of, "tree": tree, "outgroup": outgroup or (), "seed": seed}
    if format_ in TABLE:
        return traits.traits(dataset, trait, **test)
    drawn = traits_figure.trait_figure(dataset, trait, group, shape=shape, labels=labels, **test)
    return drawn.holding(drawn.value.write(format_))


COMMANDS = (traits,)
