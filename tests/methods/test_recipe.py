import pytest

from metaphylo.errors import InputError
from metaphylo.methods.recipe import Recipe


def test_mmal_needs_one_weight():
    zeros = {"enzyme_weight": 0, "input_weight": "0", "output_weight": 0.0}
    with pytest.raises(InputError, match="weights are all 0"):
        Recipe.of("mmal", zeros)
    for name in zeros:
        assert dict(Recipe.of("mmal", zeros | {name: 0.1}).options)[name] == 0.1
