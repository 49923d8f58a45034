"""Real traits, predicted on unseen clades: ``python -m benchmarks.prediction_accuracy DATA``."""

import sys
from pathlib import Path

import metaphylo
from metaphylo.api.reporting import listening

TRAITS = {
    "oxygen": ["physiology=Anaerobe"],
    "yeasts": ["Galactose", "Lactose", "Sucrose", "Growth at 37°C", "Mol % G+C (Ave.)"],
}
FILES = {"oxygen": ["kos.csv.gz", "labels.csv"], "yeasts": ["kos.tsv.gz", "traits.tsv", "tree.nwk"]}


def main(data: Path) -> None:
    print(
        "| Trait | From reactions | From KOs | No genes | Nearest relative |\n|---|---|---|---|---|"
    )
    for name, traits in TRAITS.items():
        dataset = metaphylo.import_files(data / name / file for file in FILES[name])
        for trait in traits:
            reactions, kos = (
                metaphylo.predict(dataset, trait, "accuracy", of=of).iloc[:, 0].tolist()
                for of in ("reactions", "kos")
            )
            print(f"| {name}: {trait} |", *(f"{each:.3f} |" for each in [reactions[0], *kos]))


if __name__ == "__main__":
    with listening():
        main(Path(sys.argv[1]))
