from metaphylo.model import dataset_file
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


def test_files_and_answers_wait_for_the_visitor_and_use_waits_for_the_answers(visit, tmp_path):
    has = reactions_of(atlas.load().select(["bsu", "mja", "syn", "eco"]))
    for heading, ids in ("Isolat", ["bsu", "mja"]), ("Souche", ["syn", "eco"]):
        rows = [f"my{id_}\t{id_}_{n}\t{r}" for id_ in ids for n, r in enumerate(sorted(has[id_]))]
        (tmp_path / f"{heading}.tsv").write_text("\n".join([f"{heading}\tgene\treaction", *rows]))
    visitor = visit("data?way=upload")
    visitor.drop(tmp_path / "Souche.tsv", until="repeats names that may be genomes")
    visitor.pick("Souche", "Genome")
    visitor.drop(tmp_path / "Isolat.tsv", until="First answer the question about Isolat.tsv")
    visitor.click("Preset", "tab")
    visitor.go("Methods")
    visitor.go("Data")
    visitor.click("Your files", "tab")
    assert visitor.page.get_by_role("button", name="Use these 2 organisms").is_disabled()
    visitor.pick("Isolat", "Genome")
    visitor.click("Use these 4 organisms")
    assert "4 selected" in visitor.text


def test_checkms_table_counts_on_whichever_page_it_is_dropped(visit, genomes_zip, tmp_path):
    rows = "".join(f"my{id_}.fa\t61.5\t0.4\n" for id_ in ("eco", "stm", "bsu", "sau", "mja"))
    (tmp_path / "quality.tsv").write_text(f"Name\tCompleteness\tContamination\n{rows}")
    visitor = visit()
    visitor.bring(genomes_zip)
    visitor.go("Gains and losses")
    (tmp_path / "own.nwk").write_text("((myeco,mystm),(mybsu,mysau),mymja);")
    held = []  # the second file arrives late, as a large one does

    def delayed(route):
        held.append(route)
        if len(held) == 2:
            held[0].continue_()
            visitor.page.wait_for_timeout(1500)
            held[1].continue_()

    visitor.page.route("**/upload_file/**", delayed)
    with visitor.menu("Your tree and metadata") as menu:
        visitor.upload("CheckM", tmp_path / "quality.tsv", tmp_path / "own.nwk")
        menu.get_by_text("Your tree holds 5 of the 5").wait_for()
        menu.get_by_text("Completeness is known for 5 of 5").wait_for()
    visitor.go("Data")
    saved = dataset_file.from_bytes(visitor.download("Save the dataset"), "saved")
    assert [each.completeness for each in saved.organisms] == [0.615] * 5


def test_a_pasted_list_takes_what_matches_and_names_the_rest(visit):
    visitor = visit("data")
    visitor.click("Paste", "tab")
    visitor.page.get_by_label("Codes or names").fill("E. coli\nbsu, mja\nYersinia pestus\nxq1")
    visitor.click("Use these")
    visitor.page.get_by_text("3 of 5 names match").wait_for()
    assert "3 selected" in visitor.text
    rows = visitor.rows()
    assert "did you mean ype" in rows["Yersinia pestus"][-1]
    assert (rows["xq1"][0], rows["E. coli"][1]) == ("Left out", "eco")
