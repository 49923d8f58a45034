"""What a server allows its visitors."""

import os

from metaphylo.errors import InputError

MOST_HOSTED_ORGANISMS = 1000
LONGEST_SECONDS = 180


def is_hosted() -> bool:
    """True unless ``metaphylo app`` started the server for its own user."""
    return os.environ.get("METAPHYLO_PERSONAL") != "1"


def max_unpacked_bytes() -> int:
    return (64 if is_hosted() else 1024) << 20


def admit(organisms: int) -> None:
    if is_hosted() and organisms > MOST_HOSTED_ORGANISMS:
        raise InputError(
            f"This server compares at most {MOST_HOSTED_ORGANISMS:,} organisms, and "
            f"{organisms:,} are selected. Select fewer, or run metaphylo on your own computer."
        )
