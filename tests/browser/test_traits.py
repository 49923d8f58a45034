from io import BytesIO

import numpy as np
import pandas as pd

import metaphylo


def test_the_example_opens_on_a_result_and_a_finding_opens_on_the_tree(visit):
    visitor = visit()
    visitor.go("Traits")
    assert "model-labelled" in visitor.text
    assert "Independent origins" in visitor.text
    assert "Nitrogen fixation" in visitor.page.locator(".view svg").text_content()
    visitor.pick("Trait", "Phototroph")
    visitor.pick("On the tree", "2. ")
    assert "Key step" in visitor.text
    drawn = visitor.page.locator(".view svg").text_content()
    assert "Group 2," in drawn
    assert "Group 1," not in drawn
    visitor.page.get_by_role("button", name="Download", exact=True).click()
    assert visitor.download("All results").startswith(b"id\tname\tgroup\teffect\tp\tq\t")


def test_an_uploaded_table_is_tested_and_stays_text(visit, tmp_path):
    archaea = {"mja", "mac", "afu", "pfu", "sso"}
    ids = metaphylo.load(preset="familiar").ids
    rows = [f"{id_}\t{int(id_ in archaea)}\tsame" for id_ in ids]
    (table := tmp_path / "traits.tsv").write_text("\n".join(["id\t<b>**x**\tflat", *rows]))
    visitor = visit()
    visitor.go("Traits")
    visitor.page.get_by_role("button", name="Your tree and metadata").click()
    visitor.upload("Table of metadata", table)
    visitor.page.keyboard.press("Escape")
    assert "descent and trait cannot be told apart" in visitor.text
    assert "<b>**x**: 5 organisms" in visitor.text
    visitor.pick("Trait", "flat")
    assert "nothing to compare" in visitor.errors[0]


def test_uploaded_genomes_without_a_value_get_a_prediction(visit, tmp_path):
    random = np.random.default_rng(0)
    genes = pd.DataFrame(random.integers(2, size=(60, 30)), [f"g{n:02}" for n in range(60)])
    genes = genes.rename(columns=lambda n: f"PF{n + 1:05}").rename_axis("genome")
    known = pd.DataFrame({"taxid": range(100, 160), "motile": genes["PF00007"]})[:50]
    genes.to_csv(tmp_path / "pfams.csv")
    known.to_csv(tmp_path / "traits.csv")
    visitor = visit(width=390, height=800)
    visitor.bring(tmp_path / "pfams.csv", tmp_path / "traits.csv")
    visitor.go("Traits")
    visitor.click("Predict it", "tab")
    rest = genes["PF00007"][50:]
    assert f"predicts the trait for {rest.sum()} of the 10 without a value" in visitor.text
    assert "motile, predicted" in visitor.page.locator(".view svg").text_content()
    with visitor.menu("Download"):
        saved = BytesIO(visitor.download("Predictions (TSV)"))
    assert pd.read_table(saved, index_col=0)["predicted"][rest.index].tolist() == rest.tolist()


def test_genomes_without_a_lineage_are_offered_a_predicted_one(visit, genomes):
    visitor = visit()
    visitor.bring(genomes["myeco"])
    visitor.click("Use predicted lineages for 1 genome")
    assert "carry a predicted one" in visitor.text
    assert b"Enterobacterales" in visitor.download("Predicted lineages")


def test_figures_fit_a_phone(visit):
    visitor = visit(width=390, height=800)
    fits = """() => [...document.querySelectorAll('*')]
        .map(each => each.shadowRoot?.querySelector('.view')).filter(view => view?.offsetWidth)
        .every(view => view.scrollWidth <= view.clientWidth + 1
            && view.clientWidth / view.firstElementChild.getAttribute('width') > 0.7)"""
    for address in "traits", "conserved":
        visitor.open(address).page.locator(".view svg").first.wait_for()
        visitor.page.wait_for_function(fits, polling=100, timeout=60_000)


def test_a_setting_of_two_pages_shows_its_value_on_both(visit):
    visitor = visit("ancestors?shape=circular")
    visitor.go("Traits")
    assert visitor.page.get_by_role("radio", name="Circular").is_checked()
