"""What the whole atlas teaches about each character. tools/atlas_builder/prior.py computes it."""

import gzip
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from metaphylo.model.arrays import Floats

FILE = Path(__file__).with_name("prior.msgpack.gz")


def prior_of(characters: Sequence[str]) -> Floats:
    """A character that the atlas says nothing about weighs 1."""
    known = table()
    return np.array([known.get(id_, 1.0) for id_ in characters])


@cache
def table() -> dict[str, float]:
    """Reaction, KO or EC number → weight."""
    return msgspec.msgpack.decode(gzip.decompress(FILE.read_bytes()), type=dict[str, float])
