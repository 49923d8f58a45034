"""Compares KEGG's live replies with what metaphylo assumes: ``python -m tools.check_kegg``.

It makes eleven requests at KEGG's pace and caches no reply. The exit status is 1 if an assumption
fails. KEGG's terms apply.
"""

import sys
from collections.abc import Callable
from typing import Any

from metaphylo.errors import InputError
from metaphylo.sources import kegg, kgml
from metaphylo.sources.kegg import fetching, replies
from metaphylo.sources.kegg.replies import Request
from metaphylo.sources.kegg.service import Blocked, NoData, Service

CITRATE_CYCLE, FUMARASE, FUMARASE_REACTION = "00020", "K01679", "R01082"
Ask = Callable[[Request[Any]], Any]


def _lineages_cover_the_list(ask: Ask) -> bool:
    lineages, names = ask(replies.LINEAGES), ask(replies.NAMES)
    is_mammal = any(taxon.name == "Mammalia" for taxon in lineages.get("hsa", ()))
    return is_mammal and len(names.keys() & lineages) > len(names) / 2


def _rebuilds_the_human_map(ask: Ask) -> bool:
    orthologs = {ortholog for _, ortholog in ask(replies.genes_of("hsa"))}
    steps = ask(replies.reference_map(CITRATE_CYCLE)).steps
    built = {r for step in steps if orthologs & set(step.orthologs) for r in step.reactions}
    own = ask(Request(f"get/hsa{CITRATE_CYCLE}/kgml", kgml.parse))
    drawn = {reaction for step in own.steps for reaction in step.reactions}
    return len(built & drawn) > 0.8 * len(built | drawn)


def _has_no_data_for_a_made_up_code(ask: Ask) -> bool:
    try:
        ask(replies.genes_of("zzzzz"))
    except NoData:
        return True
    return False


ASSUMPTIONS: dict[str, Callable[[Ask], bool]] = {
    "list/genome gives the codes and names of thousands of organisms": lambda ask: (
        len(names := ask(replies.NAMES)) > 5000 and "Homo sapiens" in names.get("hsa", "")
    ),
    "br08610 gives the lineages of most of them": _lineages_cover_the_list,
    "info/kegg gives a release or dates": lambda ask: ask(replies.RELEASE) != "not stated",
    f"list/pathway has about {fetching.USUAL_MAPS} metabolic maps": lambda ask: (
        abs(len(ask(replies.PATHWAYS)) - fetching.USUAL_MAPS) < 30
    ),
    "link/reaction/enzyme gives each reaction's EC numbers": lambda ask: (
        "4.2.1.2" in ask(replies.ENZYMES).get(FUMARASE_REACTION, ())
    ),
    "list/ko gives each KO's symbols and definition": lambda ask: (
        "fumC" in ask(replies.ORTHOLOGS).get(FUMARASE, "").partition("; ")[0]
    ),
    "a reference map names the KOs of its reactions": lambda ask: any(
        FUMARASE in step.orthologs for step in ask(replies.reference_map(CITRATE_CYCLE)).steps
    ),
    "list/pathway/hsa gives an organism's maps": lambda ask: (
        CITRATE_CYCLE in ask(replies.pathways_of("hsa"))
    ),
    "an organism's KOs on a reference map give KEGG's own map of it": _rebuilds_the_human_map,
    "an unknown organism gets 400, 404 or an empty reply": _has_no_data_for_a_made_up_code,
}


def main() -> int:
    print(kegg.TERMS)
    service, failures = Service(), 0
    known: dict[str, Any] = {}

    def ask(request: Request[Any]) -> Any:
        if request.path not in known:
            known[request.path] = request.parse(service.get(request))
        return known[request.path]

    with service.session:
        for assumption, holds in ASSUMPTIONS.items():
            try:
                problem = "" if holds(ask) else "the reply says otherwise"
            except Blocked as error:
                print(f"STOPPED  {error}")
                return 1
            except InputError as error:
                problem = str(error)
            print(f"FAILS  {assumption}: {problem}" if problem else f"holds  {assumption}")
            failures += bool(problem)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
