"""Trees by another version of metaphylo, whose Python runs this file. It uses only the public API.

A request is a line of JSON: the arguments of `import_files`, a method, and organisms. The answer
is a line of Newick.
"""

import json
import sys
import warnings
from functools import cache
from typing import Any

import metaphylo
from metaphylo.errors import InputError


@cache
def dataset(**files: Any) -> Any:
    return metaphylo.import_files(files.pop("path"), **files) if files else metaphylo.load()


def main() -> None:
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        files, method, ids = json.loads(line)
        sample = dataset(**files).select(ids)
        try:
            tree = metaphylo.tree(sample, method)
        except InputError:  # MMAL, where no pathway is common to all
            tree = metaphylo.tree(sample, method, share=0.5)
        print(tree.format("newick").strip(), flush=True)


if __name__ == "__main__":
    main()
