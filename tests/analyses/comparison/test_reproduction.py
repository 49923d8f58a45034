from metaphylo.analyses.comparison.reproduction import reproduction
from tests.builders import dataset_of, random_dataset


def test_the_papers_sets_beside_our_results(kegg2018):
    table = reproduction(kegg2018).set_index("preset")
    assert table["missed"][table["missed"] != ""].to_dict() == {"alberich-8": "cpe lin; hin nme"}
    strangers = reproduction(dataset_of({"a": random_dataset(0).catalogue.steps}))
    assert strangers["clade_recovery"].isna().all()
