from dataclasses import replace

from metaphylo.model.dataset import Dataset
from metaphylo.sources import atlas
from metaphylo.sources.atlas.all_reactions import with_all_reactions
from metaphylo.sources.atlas.with_atlas import with_atlas
from tests.builders import ko_dataset
from tests.sources.samples import reactions_of

XYLOSIDASE, CHITINASE = "R01433", "R02334"


def test_atlas_organisms_gain_their_own_reactions_and_no_edge():
    before = atlas.load().select(["bsu", "eco", "mge", "sco"])
    after = with_all_reactions(before)
    gained = {id_: own - reactions_of(before)[id_] for id_, own in reactions_of(after).items()}
    assert CHITINASE in gained["sco"] and XYLOSIDASE in gained["bsu"]
    assert gained["mge"].isdisjoint({XYLOSIDASE, CHITINASE})
    assert (after.has(after.catalogue.edges) == before.has(before.catalogue.edges)).all()
    assert CHITINASE in after.sources["atlas"].reportable - before.sources["atlas"].reportable


def test_the_users_namesake_of_an_atlas_organism_gains_nothing():
    own = ko_dataset({"sco": ["K02274"]})
    assert with_all_reactions(own) is own
    has = reactions_of(with_all_reactions(with_atlas(own).select(["sco", "sco.atlas"])))
    assert CHITINASE in has["sco.atlas"] - has["sco"]


def test_they_stay_unknown_beside_an_organism_that_the_atlas_lacks():
    one = atlas.load().select(["sco"])
    stranger = replace(one, organisms=(replace(one.organisms[0], id="node 1"),))
    both = with_all_reactions(Dataset.merged([one, stranger]))
    assert CHITINASE not in both.sources["atlas"].reportable
