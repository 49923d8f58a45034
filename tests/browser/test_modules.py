from playwright.sync_api import expect

DENITRIFIER = "K00370 K00371 K00374 K00368 K04561 K02305 K00376"
GLYCOLYSIS = "K01803 K00134 K00927 K01834 K01689 K00873"


def test_which_genome_is_a_denitrifier_and_by_which_genes(visit, tmp_path):
    for name, kos in ("pond", f"{GLYCOLYSIS} {DENITRIFIER}"), ("soil", GLYCOLYSIS):
        lines = [f"{name}_{number}\t{ko}\n" for number, ko in enumerate(kos.split())]
        (tmp_path / f"{name}.txt").write_text("".join(lines))
    visitor = visit()
    visitor.bring(*tmp_path.iterdir())
    expect(visitor.page.locator(".view")).to_contain_text("Denitrification")

    visitor.type("Find functions or modules", "denitrifier")
    cells = visitor.page.locator(".view [data-node]")
    expect(cells).to_have_count(2)
    with visitor.answered():
        cells.first.click()
    dialog = visitor.page.get_by_role("dialog")
    expect(dialog).to_contain_text("is present in pond")
    expect(dialog).to_contain_text("pond_12")

    visitor.page.keyboard.press("Escape")
    header, pond, soil = (
        row.split("\t") for row in visitor.download("All KOs").decode().splitlines()
    )
    assert (pond[header.index("K00376")], soil[header.index("K00376")]) == ("1", "0")


def test_my_own_function_is_dropped_on_the_page_and_stays_with_the_dataset(visit, tmp_path):
    for name, kos in ("pond", f"{GLYCOLYSIS} {DENITRIFIER}"), ("soil", GLYCOLYSIS):
        (tmp_path / f"{name}.txt").write_text("\n".join(kos.split()))
    visitor = visit()
    visitor.bring(*tmp_path.iterdir())
    (table := tmp_path / "mine.csv").write_text("Name,Formula\nLaughing gas eater,K00376\n")
    visitor.upload("Files or zip", table)
    visitor.click("Apply to my organisms")
    expect(visitor.page.locator(".view")).to_contain_text("Laughing gas eater")
    visitor.reload()
    expect(visitor.page.locator(".view")).to_contain_text("Laughing gas eater")
    assert not visitor.errors
