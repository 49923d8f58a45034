import io
import re
import xml.etree.ElementTree as ET
import zipfile
from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from PIL import Image

import metaphylo
from metaphylo.analyses.modules.characters import Characters
from metaphylo.analyses.phylogeny.annotated_tree import AnnotatedTree
from metaphylo.api.figures import Painted, figure
from metaphylo.api.reporting import reported
from metaphylo.api.tracks import tracks_of
from metaphylo.errors import InputError
from metaphylo.figures.colouring import by_column
from metaphylo.figures.trees import Bars, Key, composition, tracks
from metaphylo.sources import atlas
from tests.trees.plain import parsed

IDS = ("bsu", "eco", "mja", "stm")
TREE = AnnotatedTree(parsed("((eco:1,stm:1):1,(bsu:1,mja:2):1);"), "Tree")
HEATMAP = Characters(
    "modules",
    IDS,
    ("M1", "M2"),
    ("First, a => b", "Second"),
    ("Energy metabolism; Methane", "Lipid metabolism"),
    np.array([[0, np.nan], [1, np.nan], [0, 0], [0.5, 0.25]], np.float32),
    np.zeros(4, bool),
)
# What iTOL's templates allow in each kind of dataset, of the settings that we write.
ITOL_SETTINGS = {
    "DATASET_COLORSTRIP": "COLOR_BRANCHES LEGEND_TITLE LEGEND_SHAPES LEGEND_COLORS LEGEND_LABELS",
    "DATASET_SIMPLEBAR": "WIDTH",
    "DATASET_HEATMAP": "FIELD_LABELS COLOR_MIN COLOR_MAX COLOR_NAN USER_MIN_VALUE USER_MAX_VALUE",
}


@pytest.fixture(scope="module")
def dataset():
    metadata = {"Host, if any": {"eco": "gut", "stm": "egg"}}
    return replace(atlas.load().select(IDS), metadata=metadata)


def cells(text):
    """Each cell's element by its hover text."""
    groups = ET.fromstring(text).iterfind(".//{*}g[@class='track']/{*}g")
    return {tuple(group[0].text.split("\n")): group[1] for group in groups}


def test_a_collapsed_clade_shows_the_mean_of_its_known_members():
    strip, bars = (
        by_column("Host", {"eco": "gut", "stm": "egg"}),
        Bars("Size", {"eco": 4, "stm": 2}),
    )
    placed = tracks.columns([strip, bars, HEATMAP], [["eco", "stm"], ["bsu"], ["mja"]], 500)
    assert [[cell.text for cell in column.cells] for column in placed] == [
        ["gut: 1, egg: 1", "Unknown", "Unknown"],
        ["3, the mean of 2", "Unknown", "Unknown"],
        ["75% complete, the mean of 2", "0% complete", "0% complete"],
        ["25% complete", "Unknown", "0% complete"],
    ]
    assert placed[1].cells[0].patches[1].stop == 0.75
    assert [(c.heading, c.group) for c in placed[2:]] == [("First", "Energy"), ("Second", "Lipid")]


def test_cells_stand_beside_their_tips_and_unknown_is_not_absent(dataset):
    text = figure(dataset, TREE, heatmap=HEATMAP).drawing
    labels = ET.fromstring(text).iterfind(".//{*}g[@class='label']")
    height = {label[0].text.split("\n")[0]: float(label[1].get("cy")) for label in labels}
    for (name, _, value), shape in cells(text).items():
        assert (shape.get("class") == "unknown") == (value == "Unknown")
        if value != "Unknown":
            _, top, _, tall, _ = map(float, re.findall(r"[\d.]+", shape.get("d")))
            assert top + tall / 2 == pytest.approx(height[name], abs=0.2)
    assert len(cells(text)) == 8


def test_rings_lie_at_the_angles_of_their_tips(dataset):
    text = figure(dataset, TREE, heatmap=HEATMAP.only([0]), shape="circular").drawing
    places = {
        label[0].text.split("\n")[0]: complex(
            *map(float, label.get("transform")[10:].split(")")[0].split())
        )
        for label in ET.fromstring(text).iterfind(".//{*}g[@class='label']")
    }
    for (name, *_), shape in cells(text).items():
        numbers = [float(each) for each in re.findall(r"[\d.]+", shape.get("d"))]
        middle = (complex(*numbers[:2]) + complex(*numbers[7:9])) / 2
        assert min(places, key=lambda tip: abs(places[tip] - middle)) == name
    assert len(cells(text)) == 4


def test_methanogenesis_is_in_the_methanogen_alone(dataset):
    values = {
        tip[0][:4]: int(tip[2].split("%")[0])
        for tip in cells(figure(dataset, TREE, heatmap="m00567").drawing)
    }
    assert values.pop("Meth") > 80 > 50 > max(values.values())


def test_the_default_heatmap_differs_in_every_column_and_is_grouped(dataset):
    (found,), _ = reported(tracks_of, dataset, (), "Modules", 12)
    drawn = figure(dataset, TREE, heatmap="Modules", top=12)
    assert drawn.drawing == figure(dataset, TREE, heatmap=found).drawing
    assert len(found.ids) == 12 and len(list(groupby(found.classes))) == len(set(found.classes)) > 1
    assert (np.nanmax(found.values, axis=0) - np.nanmin(found.values, axis=0)).min() > 0.5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"heatmap": "moduls"}, "one of the words .*reactions, kos"),
        ({"heatmap": "kos"}, "Choose .*modules or reactions"),
        ({"heatmap": "modules", "top": 0}, "top must be 1 or more"),
        ({"heatmap": "reactions", "top": 500}, "up to 200 columns"),
        ({"tracks": "hots"}, "choose from Host, if any, reactions"),
        ({"tracks": "phylum", "against": "reference"}, "beside one tree"),
    ],
)
def test_refusals(dataset, arguments, message):
    with pytest.raises(InputError, match=message):
        figure(dataset, TREE, **arguments)


def test_a_column_has_one_set_of_colours(dataset):
    look = {"colour": "host, if any", "labels": False}
    drawn = figure(dataset, TREE, tracks="Host, if any", **look).drawing
    assert drawn == figure(dataset, TREE, **look).drawing
    assert {heading for _, heading, _ in cells(drawn)} == {"Host, if any"}


def test_ids_that_nobody_has_are_named(dataset):
    _, said = reported(figure, dataset, TREE, heatmap="M00001 R99999")
    assert "None of these organisms has R99999" in said.warnings[0]
    by_gene, by_id = (figure(dataset, TREE, heatmap=each) for each in ("GAL1", "R01092"))
    assert set(cells(by_gene.drawing)) == set(cells(by_id.drawing)) != set()


def test_itol_datasets_follow_the_templates(dataset):
    strips = ["Host, if any", "reactions"]
    zipped, again = (
        figure(dataset, TREE, tracks=strips, heatmap=HEATMAP, names=True, format="zip")
        for _ in range(2)
    )
    assert zipped == again
    archive = zipfile.ZipFile(io.BytesIO(zipped))
    tree, *files = (archive.read(name).decode() for name in archive.namelist())
    assert len(files) == 4
    for text in files:
        head, data = text.split("\nDATA\n")
        kind, separator, *lines = head.split("\n")
        settings = {key: values for key, *values in (line.split("\t") for line in lines)}
        assert separator == "SEPARATOR TAB"
        assert settings.keys() == {"DATASET_LABEL", "COLOR", *ITOL_SETTINGS[kind].split()}
        assert (
            len({len(settings.get(f"LEGEND_{key}", ())) for key in ("SHAPES", "COLORS", "LABELS")})
            == 1
        )
        rows = {tip: values for tip, *values in (line.split("\t") for line in data.splitlines())}
        assert rows.keys() == set(parsed(tree).tips)
    assert settings["FIELD_LABELS"] == ["M1 First, a => b", "M2 Second"]
    assert list(rows.values()) == [["0", "X"], ["1", "X"], ["0", "0"], ["0.5", "0.25"]]


def test_the_command_and_python_make_the_same_files(cli, tmp_path):
    selected = metaphylo.load(organisms=IDS)
    for format_ in "svg", "pdf", "png", "zip":
        flags = "--heatmap", "modules", "--top", 5, "--tracks", "reactions,phylum", "--no-labels"
        cli("tree", "--organisms", ",".join(IDS), *flags, "-o", tmp_path / f"f.{format_}")
        made = metaphylo.figure(
            selected,
            heatmap="modules",
            top=5,
            tracks="reactions,phylum",
            labels=False,
            format=format_,
        )
        written = (tmp_path / f"f.{format_}").read_bytes()
        if format_ == "pdf":  # its fonts are stored in no fixed order
            assert len(written) == pytest.approx(len(made), abs=100) and b"/FontFile" in written
        else:
            assert written == (made.encode() if format_ == "svg" else made)
    points = re.search(rb"MediaBox \[0 0 ([\d.]+)", (tmp_path / "f.pdf").read_bytes())[1]
    image = Image.open(tmp_path / "f.png")
    assert float(points) / 72 == pytest.approx(180 / 25.4, rel=0.01)
    assert image.width / image.info["dpi"][0] == pytest.approx(180 / 25.4, rel=0.01)
    assert image.getpixel((0, 0))[:3] == (255, 255, 255)


@pytest.mark.parametrize("shape", composition.SHAPES)
def test_an_analysis_can_mark_branches_and_nodes(dataset, shape):
    def marked(panel):
        return replace(
            panel,
            legend=(Key("Gains", "#123456"),),
            branch=lambda node: Key("", "#654321", width=5),
            words=lambda node: [(f"+{node}", "#123456")] if node else [],
            pie=lambda node: 0.5,
            pie_key=Key("Had it", "#abcdef"),
            tip=lambda node: [f"Branch {node}"],
        )

    text = figure(dataset, Painted(TREE, marked), shape=shape).drawing
    assert {"Gains", "Had it", *(f"+{n}" for n in range(1, 7))} <= set(
        ET.fromstring(text).itertext()
    )
    assert text.count('stroke="#654321" stroke-width="5"') == text.count('class="branch"') == 6
    assert text.count('fill="#abcdef"') == 7 + 1


def test_a_heatmap_heeds_the_module_share(dataset):
    def text(**share):
        return figure(dataset, TREE, heatmap="M00003", **share).drawing

    assert "counted as absent" in text(module_share=1)
    assert "counted as absent" not in text(module_share=0.1)
