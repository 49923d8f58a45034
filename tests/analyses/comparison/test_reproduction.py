import pandas as pd

from metaphylo.analyses.comparison.reproduction import reproduction, verdicts
from tests.builders import dataset_of, random_dataset


def test_the_papers_sets_beside_our_results(kegg2018):
    table = reproduction(kegg2018).set_index("preset")
    assert table["missed"][table["missed"] != ""].to_dict() == {"alberich-8": "cpe lin; hin nme"}
    strangers = reproduction(dataset_of({"a": random_dataset(0).catalogue.steps}))
    assert strangers["clade_recovery"].isna().all()
    assert all("be tested" in verdict for verdict in verdicts(strangers))


def test_scores_below_the_published_ones_are_not_called_reproduced():
    table = pd.DataFrame(
        {
            "method": "MMAL",
            "found": ["a b; c d", ""],
            "missed": ["", "e f"],
            "untestable": ["g h; i j", ""],
            "published": ["over 0.3 (0.26)", "0.14 (0.10)"],
            "cousin_similarity": [0.066, 0.2],
        }
    )
    groups, scores = verdicts(table)
    assert "2 of 3 reproduce. Another 2 cannot be tested" in groups
    assert "do not reproduce" in scores
    assert "0.07 to 0.20, against a published 0.14 to 0.30, and lower in 1 of 2" in scores
    assert "are reached" in verdicts(table.assign(cousin_similarity=0.4))[1]
