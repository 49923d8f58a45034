"""Questions about dropped tables: none vanishes, and no answer is lost."""

from streamlit.testing.v1 import AppTest


def import_page():
    import streamlit as st

    from metaphylo.api.importing import NothingImported
    from pages.parts.data import import_choices, import_report
    from pages.parts.data.answers import Answers
    from tests.builders import upload_report

    state = st.session_state

    def run(slot, options):
        try:
            return upload_report(state["files"], **options).details
        except NothingImported as nothing:
            return nothing

    if state["files"]:
        found = import_choices.settled(run, state.setdefault("said", Answers()))
        import_report.reports(found.outcome.reports)
        state["ids"], state["waiting"] = getattr(found.outcome, "new_ids", None), found.waiting


def unclear(heading="Isolat", names=("lake", "sea")):
    rows = (f"{name}\t{name}{n}\tK0087{n}\n" for name in names for n in range(5))
    return "".join([f"{heading}\tgene\tKO\n", *rows])


def shown(files, page=None):
    page = page or AppTest.from_function(import_page, default_timeout=60)
    page.session_state["files"] = files
    assert not page.run().exception
    return page


def menu(page, label):
    return next(each for each in page.selectbox if label in each.label.replace("\\", ""))


def pick(page, label, option):
    box = menu(page, label)
    box.select_index(next(n for n, text in enumerate(box.options) if option in text)).run()
    assert not page.exception


def test_the_menu_of_an_unclear_column_decides_the_organisms():
    page = shown({"all.tsv": unclear()})
    assert (page.session_state["ids"], list(page.error)) == (None, [])
    assert [each.value for each in page.selectbox] == [None, "gene", "id"]
    for role, ids in ("Genome", ("lake", "sea")), ("Not used", ("all",)):
        pick(page, "Isolat", role)
        assert page.session_state["ids"] == ids


def test_each_of_many_unclear_tables_waits_until_it_is_answered_or_left_out():
    letters = "abcdefghij"
    files = {f"{c}.tsv": unclear(f"Souche{c}", (f"{c}lake", f"{c}sea")) for c in letters}
    page = shown(files)
    assert page.session_state["waiting"] == list(files)
    pick(page, "Souchef", "Genome")
    pick(page, "10 kinds of table", "9 to 10")
    pick(page, "Souchej", "Genome")
    page.checkbox[0].check().run()
    assert page.session_state["ids"] == ("flake", "fsea", "jlake", "jsea")
    assert page.session_state["waiting"] == [f"{c}.tsv" for c in "abcdegh"]


def test_answers_outlast_another_file_and_another_tab():
    files = {"m.tsv": unclear()}
    page = shown(files)
    pick(page, "Isolat", "Genome")
    files |= {"a.tsv": unclear("Souche", ("pond", "well"))}
    for step in files, {}, files:
        shown(step, page)
    assert (menu(page, "Isolat").value, menu(page, "Souche").value) == ("genome", None)
    assert page.session_state["ids"] == ("lake", "sea")


def test_each_file_has_its_own_split():
    def genes(*names):
        return "".join(f"{name}_{n}\tK0087{n}\n" for name in names for n in range(5))

    files = {"one.txt": genes("lake", "sea"), "two.txt": genes("bin_1", "bin_2")}
    page = shown(files)
    page.multiselect[0].set_value(list(files)).run()
    page.checkbox[0].check().run()
    pick(page, "In one.txt", "The first word")
    pick(page, "In two.txt", "The first two")
    for step in {}, files:
        shown(step, page)
    assert page.session_state["ids"] == ("bin_1", "bin_2", "lake", "sea")


def test_a_table_that_is_not_recognised_can_be_explained():
    rows = "".join(f"{name}\t{gene}\tx y\tz\n" for name in ("lake", "sea") for gene in "pqr")
    page = shown({"t.tsv": f"Isolat\tMerkmal\tNotiz\tArt\n{rows}"})
    assert page.session_state["ids"] is None
    pick(page, "Isolat", "Genome")
    pick(page, "Merkmal", "families")
    assert page.session_state["ids"] == ("lake", "sea")
