"""Where the engine's messages name a flag or a command, a page names its own control.

Only the engine's whole phrases are replaced, so that a user's file or organism keeps its name.
"""

import re

_PHRASES = {
    "allow for it (--genome-size)": "choose “Always” under “Allow for”",
    "Annotate them again, or keep them (--keep-small)": (
        "Annotate them again, or tick “Keep genomes that have almost no reactions”"
    ),
    "or set MMAL's option share=": (
        "or set “Share of organisms that must have a pathway”, in Compare's Parameters, to "
    ),
    "thresholds need a column of scores, such as score=bitscore": (
        "thresholds need a column of scores: choose “Score” in that column's menu"
    ),
    "'metaphylo import' makes datasets": "“Save the dataset” on the page Data makes one",
    "say with --columns how to read it": "choose in its menus what each column is",
}
_ROLES_TO_TYPE = re.compile(r" \((?:\w+=\w+,?)+ or ignore=\w+\)")


def named(message: str) -> str:
    if "say with --columns" in message:
        message = _ROLES_TO_TYPE.sub("", message)
    for phrase, on_a_page in _PHRASES.items():
        message = message.replace(phrase, on_a_page)
    return message
