from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

APP = Path(__file__).parents[2] / "app.py"
FEW = {"organisms": "eco,stm,bsu,sau,mja,afu", "tries": "1"}
FREE_TEXT = {"find", "module_search"}
VIEWS = {
    "data": [{}],
    "compare": [
        {"right": "none", "newick": None, "metadata": None, "clade": None, "only": None},
        {"tab": "pair"},
        {"tab": "distances"},
        {"tab": "pathways", "point": None},
    ],
    "robustness": [{}, {"check": "triangles"}, {"check": "simulation"}],
    "conserved": [{}, {"kept": "modules"}],
}
"""Views that between them read every setting. None marks one that has no default."""


def opened(page, settings):
    app = AppTest.from_file(APP, default_timeout=120).switch_page(f"pages/{page}.py")
    app.query_params.update(settings)
    assert not app.run().exception, settings
    assert not [error for error in app.error if "fault of its own" in error.value], settings
    return app


def test_nonsense_in_any_setting_gets_a_message():
    tried = set(FREE_TEXT)
    for page, views in VIEWS.items():
        for view in views:
            sound = FEW | {name: value for name, value in view.items() if value}
            app = opened(page, sound)
            assert not app.error, sound
            names = {*app.query_params, *view, "root", "shared"} - tried
            names -= {"tries"} if page != "robustness" else set()
            names -= {"root"} if page != "compare" else set()
            for name in sorted(names):
                assert opened(page, sound | {name: "<b>nan"}).error, (page, name)
            tried |= names
    assert len(tried) > 35


@pytest.mark.parametrize("value", ["nan", "inf", "1e400", "-1", "", "0.5,0.5", "~0"])
def test_numbers_out_of_range(value):
    assert "mmal\\.share" in opened("compare", FEW | {"mmal.share": value}).error[0].value
