import xml.etree.ElementTree as ET

import pytest

import metaphylo
from metaphylo.api.pictures import Figure
from metaphylo.api.reporting import Report
from metaphylo.figures import svg


def small_print(figure):
    return [each.text for each in ET.fromstring(figure).findall("{*}text[@fill-opacity='0.75']")]


@pytest.mark.parametrize("width", [400, 950])
@pytest.mark.parametrize("warnings", [(), ("Beware.",), ("Beware. " * 90,)])
def test_a_figure_carries_two_lines_and_its_description_the_rest(width, warnings):
    notes = tuple(f"This is note number {number}." for number in range(40))
    figure = Figure.of(svg.document([], width, 100, "Empty"), Report("", warnings, notes))
    lines = small_print(figure)
    assert len(lines) == 2
    assert lines[0].startswith("Beware." if warnings else notes[0])
    assert lines[1].endswith(" …" if len("".join(warnings)) > 100 else ".")
    assert " ".join(notes) in ET.fromstring(figure).find("{*}desc").text


def test_what_the_figure_shows_comes_before_other_notes():
    figure = metaphylo.trait_figure(metaphylo.load(preset="traits"), "Phototroph")
    assert small_print(figure)[0].startswith("The figure shows")
    assert len(figure.provenance["notes"]) > 5
