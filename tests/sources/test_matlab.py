import io
import json

import numpy as np
import pytest
from scipy.io import savemat
from scipy.sparse import csc_array

from metaphylo.errors import InputError
from metaphylo.io.files import File
from metaphylo.sources import models
from metaphylo.sources.models import matlab

METS = ["glc__D_c", "atp_c", "g6p_c", "adp_c", "h_c", "f6p_c"]
REACTIONS = {
    "HEX1": ({"glc__D_c": -1, "atp_c": -1, "g6p_c": 1, "adp_c": 1, "h_c": 1}, 0, "a or b"),
    "PGI": ({"g6p_c": -1, "f6p_c": 1}, -1000, ""),
    "EX_glc": ({"glc__D_c": -1}, -10, ""),
}


def saved(sparse=True, **changes):
    matrix = np.array([[row[0].get(met, 0.0) for row in REACTIONS.values()] for met in METS])
    model = {
        "mets": np.array([[f"{met[:-2]}[c]"] for met in METS], dtype=object),
        "rxns": np.array([[id_] for id_ in REACTIONS], dtype=object),
        "grRules": np.array([[row[2]] for row in REACTIONS.values()], dtype=object),
        "S": csc_array(matrix) if sparse else matrix,
        "lb": [row[1] for row in REACTIONS.values()],
        "ub": [1000] * 3,
    }
    content = io.BytesIO()
    savemat(content, {"model": model | changes}, do_compression=True)
    return content.getvalue()


@pytest.mark.parametrize("sparse", [True, False])
def test_a_matlab_model_equals_its_json(sparse):
    reactions = [
        {
            "id": id_,
            "metabolites": own,
            "lower_bound": least,
            "upper_bound": 1000,
            "gene_reaction_rule": rule,
        }
        for id_, (own, least, rule) in REACTIONS.items()
    ]
    text = json.dumps(
        {"metabolites": [{"id": m, "compartment": "c"} for m in METS], "reactions": reactions}
    )
    (one,), (other,) = (models.read(File.of("a", c)) for c in (saved(sparse), text.encode()))
    assert (one.conversions, one.genes) == (other.conversions, other.genes)
    assert one.genes == (("a", "b"), ())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (saved()[:-20], "damaged"),
        (saved(lb=[0]), "do not fit"),
        (saved(notes="x" * 50_000), "the limit for a model"),
        (b"MATLAB 7.3 MAT-file", "-v7"),
    ],
    ids=["cut", "short field", "large", "HDF5"],
)
def test_a_bad_file_is_refused(monkeypatch, content, message):
    monkeypatch.setattr(matlab, "MAX_BYTES", 20_000)
    with pytest.raises(InputError, match=message):
        models.read(File.of("a.mat", content))
