"""The flags that several commands share, and what they mean."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from metaphylo.analyses.selection.presets import PRESETS, preset_named
from metaphylo.cli.terminal import note
from metaphylo.errors import InputError
from metaphylo.methods.registry import METHODS

if TYPE_CHECKING:
    from metaphylo.model.dataset import Dataset


def flag(help_: str, metavar: str | None = None, *names: str) -> typer.models.OptionInfo:
    return typer.Option(*names, help=help_, metavar=metavar)


_OWN_OPTIONS = "; ".join(
    f"{name}: {', '.join(option.name for option in method.options)}"
    for name, method in METHODS.items()
    if method.options
)
Data = Annotated[Path | None, flag("A dataset file. Default: the atlas.", "FILE")]
Organisms = Annotated[str | None, flag("a,b,c or @FILE with one id a line. Default: all.", "IDS")]
Preset = Annotated[str | None, flag(", ".join(PRESETS), "NAME")]
Method = Annotated[str, flag(", ".join(METHODS), "NAME")]
Methods = Annotated[list[str] | None, flag("Repeat it or use commas. Default: all.", "NAME")]
Options = Annotated[list[str] | None, flag(f"A method's own. {_OWN_OPTIONS}", "NAME=VALUE")]
Builder = Annotated[str | None, flag("nj, upgma, bme or kitsch. Default: the method's.", "NAME")]
Reference = Annotated[Path | None, flag("A Newick tree in place of the taxonomy.", "FILE")]
Seed = Annotated[int, flag("Equal seeds give equal results.", "N")]
Threads = Annotated[int | None, flag("Default: all cores.", "N")]
Scheduler = Annotated[str | None, flag("Run on the Dask cluster at this address.", "ADDRESS")]
Output = Annotated[Path | None, flag("Default: standard output.", "FILE", "-o", "--output")]


def whole_dataset(data: Path | None) -> "Dataset":
    from metaphylo.model import dataset_file
    from metaphylo.sources import atlas

    return dataset_file.load(data) if data else atlas.load()


def selected(
    data: Path | None, organisms: str | None, preset: str | None, reference: Path | None = None
) -> "Dataset":
    """The organisms that the flags choose."""
    from metaphylo.analyses.selection import choosing
    from metaphylo.io.files import File
    from metaphylo.model.mixing import mixing_note

    if organisms is not None and preset is not None:
        raise InputError("Give --organisms or --preset, not both")
    dataset = whole_dataset(data)
    if preset is not None:
        ids, lacking = choosing.of_preset(dataset, preset_named(preset))
        dataset = dataset.select(ids)
        note(lacking)
    elif organisms is not None and organisms.startswith("@"):
        dataset = dataset.select(choosing.of_file(dataset, File.read(Path(organisms[1:]))))
    elif organisms is not None:
        dataset = dataset.select(choosing.of_list(dataset, organisms))
    if not len(dataset):
        raise InputError("The selection holds no organism")
    note(mixing_note(dataset))
    if reference:
        from metaphylo.analyses.phylogeny.reference import with_reference

        dataset = with_reference(dataset, File.read(reference))
    return dataset


def named_values(pairs: list[str] | None) -> dict[str, str]:
    split = [pair.partition("=") for pair in pairs or ()]
    if odd := [name for name, equals, _ in split if not equals]:
        raise InputError(f"--option takes NAME=VALUE, not {odd[0]!r}")
    return {name.strip().lower().replace("-", "_"): value for name, _, value in split}


def listed(values: list[str] | None) -> list[str]:
    return [part for value in values or () for part in value.split(",")]
