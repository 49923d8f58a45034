from metaphylo.sources import atlas
from tests.sources.samples import reactions_of


def test_an_unclear_column_is_settled_by_its_menu(visit, tmp_path):
    has = reactions_of(atlas.load().select(["bsu", "mja", "syn"]))
    rows = [f"my{id_}\t{id_}_{n}\t{r}" for id_ in has for n, r in enumerate(sorted(has[id_]))]
    (tmp_path / "all.tsv").write_text("\n".join(["Isolat\tgene\treaction", *rows, ""]))
    visitor = visit("data?way=upload")
    visitor.drop(tmp_path / "all.tsv", until="repeats names that may be genomes")
    assert "Use th" not in visitor.text
    visitor.pick("Isolat", "Genome")
    assert "genomes from column 'Isolat'" in visitor.text
    visitor.click("Use these 3 organisms")
    assert "3 selected" in visitor.text


def test_a_pasted_list_takes_what_matches_and_names_the_rest(visit):
    visitor = visit("data")
    visitor.click("Paste", "tab")
    visitor.page.get_by_label("Codes or names").fill("E. coli\nbsu, mja\nYersinia pestus\nxq1")
    visitor.click("Use these")
    visitor.page.get_by_text("3 of 5 names match").wait_for()
    for words in "3 selected", "did you mean ype", "'xq1'", "'E. coli' is eco":
        assert words in visitor.text
