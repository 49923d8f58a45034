import zipfile

from metaphylo.model import dataset_file
from metaphylo.sources import atlas
from tests.browser import driver
from tests.sources.samples import reactions_of


def write_files(folder):
    has = reactions_of(atlas.load().select(["bsu", "mja", "syn"]))

    def genes(prefix, code):
        return "".join(f"{prefix}_{n}\t{r}\n" for n, r in enumerate(sorted(has[code])))

    with zipfile.ZipFile(folder / "run.zip", "w") as archive:
        archive.writestr("run/secretA.txt", genes("contig", "bsu"))
        archive.writestr("run/quality.tsv", "Name\tCompleteness\nsecretA\t99\nsecretB\t41\n")
    (folder / "bins.txt").write_text(genes("secretB", "mja") + genes("secretC", "syn"))
    (folder / "broken.txt").write_text("g1\tK00016\ng2\tK008\n")
    return [folder / name for name in ("run.zip", "bins.txt", "broken.txt")]


def test_uploads_reach_the_tree_stay_private_and_can_be_opened_again(visit, tmp_path):
    with driver.server("--hosted") as server:
        visitor = visit("data?way=upload", server)
        visitor.drop(*write_files(tmp_path), until="Use these 2 organisms")
        visitor.page.get_by_text("broken.txt, line 2").wait_for()
        visitor.page.get_by_text("Several genomes in one file?").click()
        # A list closes when it scrolls, as it does while its section unfolds.
        visitor.page.wait_for_timeout(100)
        visitor.page.wait_for_function("!document.querySelector('details').getAnimations().length")
        visitor.pick("Files to split", "bins.txt")
        visitor.page.keyboard.press("Escape")
        visitor.pick("A genome's name is", "The first word")
        visitor.click("Use these 3 organisms")
        assert "3 selected" in visitor.text
        visitor.click("Add nearest atlas organisms")
        visitor.click("Remove the 1 below 70%")
        assert "11 selected" in visitor.text
        saved = tmp_path / "saved.metaphylo"
        saved.write_bytes(visitor.download("Save the dataset"))
        assert dataset_file.load(saved).organism("secretB").completeness == 0.41
        address = visitor.page.url

        visitor.go("Compare")
        labels = " ".join(visitor.tree_labels())
        assert "secretA" in labels and "secretC" in labels and "Synechocystis" in labels
        assert "secretB" not in labels
        visitor.click("Share")
        analysis = tmp_path / "saved.metaphylo-analysis"
        analysis.write_bytes(visitor.download("Analysis file"))

        other = visit(address, server)
        assert "does not hold the uploaded organisms" in other.text
        assert "Your organisms" not in other.text
        other.open("data?way=upload")
        assert "built-in atlas" in other.text and "Your organisms" not in other.text
        other.drop(saved, until="12 selected")
        other.drop(analysis, until="organisms from your dataset")
        assert "secretA" in " ".join(other.tree_labels())
