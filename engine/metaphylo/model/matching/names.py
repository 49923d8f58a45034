"""The short forms of organisms' names, which figures print and users type."""

_PREFIXES = ("Candidatus ", "uncultured ")
_NO_EPITHET = {"archaeon", "bacterium", "division", "endosymbiont", "group", "symbiont"}


def plain_name(name: str) -> str:
    for prefix in _PREFIXES:
        name = name.removeprefix(prefix)
    return name.partition(" = ")[0]  # the rest is the same strain in other collections


def species_name(name: str) -> str:
    """Without the strain. A name that starts with no binomial stays whole."""
    name = plain_name(name)
    return " ".join(name.split()[:2]) if with_initial(name) != name else name


def with_initial(name: str) -> str:
    """``E. coli`` for ``Escherichia coli``. Anything but a binomial stays as it is."""
    genus, _, rest = name.partition(" ")
    epithet = rest.partition(" ")[0]
    is_binomial = genus.istitle() and genus.isalpha() and epithet.isalpha() and epithet.islower()
    return f"{genus[0]}. {rest}" if is_binomial and epithet not in _NO_EPITHET else name
