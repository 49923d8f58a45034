"""The sections of the Traits page."""
