"""Copy numbers as further characters: having at least 2, 4 or 8 copies of a family."""

import numpy as np

from metaphylo.model.views import CharacterSets

LEVELS = 2, 4, 8
_MARK = " ≥"


def with_copy_levels(view: CharacterSets) -> CharacterSets:
    """A family that was taken out of ``view.present`` loses its copies too."""
    if view.copies is None:
        return view
    organisms, families = view.copies.organisms(), view.copies.families
    held = view.present[organisms, families]
    characters, blocks = list(view.characters), [view.present]
    for level in LEVELS:
        enough = held & (view.copies.numbers >= level)
        reached, columns = np.unique(families[enough], return_inverse=True)
        blocks.append(np.zeros((len(view.ids), len(reached)), bool))
        blocks[-1][organisms[enough], columns] = True
        characters += [f"{view.characters[family]}{_MARK}{level}" for family in reached.tolist()]
    return CharacterSets(view.ids, tuple(characters), np.hstack(blocks), view.kind)


def family_and_level(character: str) -> tuple[str, int]:
    family, mark, level = character.rpartition(_MARK)
    return (family, int(level)) if mark and level.isdecimal() else (character, 1)
