"""The sections of the page "Gains and losses"."""
