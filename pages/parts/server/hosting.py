"""What a server allows its visitors."""

import io
import os
import zipfile

import streamlit as st

from metaphylo import InputError

MOST_HOSTED_ORGANISMS = 1000
LONGEST_SECONDS = 180


def is_hosted() -> bool:
    """True unless ``metaphylo app`` started the server for its own user."""
    return os.environ.get("METAPHYLO_PERSONAL") != "1"


def max_unpacked_bytes() -> int:
    return (64 if is_hosted() else 4096) << 20


def largest_upload_mb() -> int:
    """Never more than Streamlit's own limit, which holds whatever a box allows."""
    return min(max_unpacked_bytes() >> 20, int(st.get_option("server.maxUploadSize")))


def admit_dataset(content: bytes) -> None:
    """Uploads add up, and a dataset that is too large would not open again after a reload."""
    size = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist())
    if is_hosted() and size > max_unpacked_bytes():
        raise InputError(
            f"This server holds {max_unpacked_bytes() >> 20} MB of data for a visitor, and yours "
            f"would take {size >> 20:,} MB. Use fewer genomes, or run metaphylo on your own "
            "computer."
        )


def admit(organisms: int) -> None:
    if is_hosted() and organisms > MOST_HOSTED_ORGANISMS:
        raise InputError(
            f"This server compares at most {MOST_HOSTED_ORGANISMS:,} organisms, and "
            f"{organisms:,} are selected. Select fewer, or run metaphylo on your own computer."
        )
