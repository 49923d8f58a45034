"""Builds the atlas from pinned packages and checks it. See docs/data/atlas.md."""
