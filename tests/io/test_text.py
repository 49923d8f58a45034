import numpy as np
import pandas as pd
import pytest

from metaphylo.io.text import spreadsheet_safe, to_text


@pytest.mark.parametrize("start", ["=", "+", "-", "@", "\t=", " =", '"='])
def test_formulas_stay_text(start):
    assert spreadsheet_safe(f"{start}1") == f"'{start.strip()}1"


def test_tables_guard_text_but_not_numbers():
    frame = pd.DataFrame(
        {
            "=id": ["-a", "001", None],
            "bits": [-1.5, 2, np.nan],
            "mixed": [-1, "x\ny", None],
            "kind": pd.Categorical(["@a", "b", "b"]),
        }
    )
    assert to_text(frame) == (
        "'=id\tbits\tmixed\tkind\n'-a\t-1.5\t-1\t'@a\n001\t2.0\tx y\tb\n\t\t\tb\n"
    )
    assert frame.iloc[0, 0] == "-a"
    assert to_text(frame[:0]) == "'=id\tbits\tmixed\tkind\n"
    assert to_text(pd.DataFrame({"n": pd.Series([3, None], dtype=object), "m": 1})) == (
        "n\tm\n3\t1\n\t1\n"
    )


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("format_", ["tsv", "csv"])
def test_a_table_of_numbers_is_written_like_any_other(dtype, format_):
    rows = [[0.0001, None, 1 / 3], [1, 1e-9, 0.0001]]
    frame = pd.DataFrame(rows, pd.Index(["=a", 'b,"c'], name="id"), ["x", "+y", "z"], dtype)
    assert to_text(frame, format_) == to_text(frame.reset_index(), format_)
