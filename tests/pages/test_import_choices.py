from streamlit.testing.v1 import AppTest


def import_page():
    import streamlit as st

    from metaphylo.api.importing import import_uploads
    from metaphylo.importing.assembly import NothingImported
    from metaphylo.importing.formats import ImportOptions
    from pages.parts.data import import_choices, import_report

    rows = (f"{name}\t{name}{n}\tK0087{n}\n" for name in ("lake", "sea") for n in range(5))
    upload = "all.tsv", "".join(["Isolat\tgene\tKO\n", *rows]).encode()

    def run(slot, options):
        try:
            return import_uploads([upload], options, None, None).value
        except NothingImported as nothing:
            return nothing

    outcome = import_choices.settled(run, ImportOptions(), "key")
    import_report.reports(outcome.reports)
    st.session_state["ids"] = None if isinstance(outcome, NothingImported) else outcome.dataset.ids


def test_the_menu_of_an_unclear_column_decides_the_organisms():
    page = AppTest.from_function(import_page, default_timeout=60).run()
    assert (page.session_state["ids"], list(page.exception), list(page.error)) == (None, [], [])
    assert [menu.value for menu in page.selectbox] == [None, "gene", "id"]
    for role, ids in ("Genome", ("lake", "sea")), ("Not used", ("all",)):
        menu = page.selectbox[0]
        menu.select_index(menu.options.index(role)).run()
        assert page.session_state["ids"] == ids
