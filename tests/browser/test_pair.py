import io
import re

import pandas as pd
import pytest


def test_a_pair_is_explained_in_parts_that_add_up_and_in_modules(visit, genomes):
    visitor = visit()
    visitor.bring(*genomes.values())
    visitor.go("Compare")
    visitor.click("Two organisms", "tab")
    visitor.pick("First organism", "myeco")
    visitor.pick("Second organism", "mystm")
    for method in "MMAL", "Weighted":
        button = visitor.page.locator("[class*=st-key-set-by-]").get_by_text(method)
        if f"{method} distance" not in visitor.text:
            with visitor.answered():
                button.click()
        shown = float(re.search(rf"{method} distance ([\d.]+)", visitor.text)[1])
        parts = pd.read_csv(io.BytesIO(visitor.download("Table")), sep="\t", index_col=0)
        assert parts["value"].sum() == pytest.approx(shown, abs=0.0006)
        assert (parts["value"] > 0).all()
        assert ("also lie between identical organisms" in visitor.text) == (method == "MMAL")
    visitor.pick("Second organism", "mymja")
    modules = pd.read_csv(io.BytesIO(visitor.download("Functions")), sep="\t", index_col=0)
    assert modules.loc["tca-cycle", "only_in"] == "myeco"
    assert not visitor.errors
