from metaphylo.analyses.comparison.taxa import kept_whole
from metaphylo.trees.formats import read_newick


def test_taxa_kept_whole(kegg2018):
    dataset = kegg2018.select(["eco", "stm", "bsu", "sau", "mja"])
    taxa = kept_whole(dataset, {"odd": read_newick("((eco,stm),bsu,(sau,mja));", "tree")})
    whole = taxa.set_index("taxon")["odd"]
    assert whole["Enterobacteriaceae"]
    assert not whole["Firmicutes"]
    assert "Bacteria" not in whole  # with one outsider, every tree has it
