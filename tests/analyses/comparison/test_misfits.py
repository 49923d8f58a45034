import metaphylo


def test_misfits_are_explained_in_modules():
    dataset = metaphylo.load(organisms="eco,stm,ype,buc,rpr,atu,sme,bsu,lla,mja,hal,syn,cte")
    table = metaphylo.misfits(dataset, "rdl")
    assert table.loc["buc", "modules"].count("lacks ") == 3
    assert "lipid A" in table.loc["buc", "modules"]
    assert "lacks Methanogenesis" in table.loc["hal", "modules"]
