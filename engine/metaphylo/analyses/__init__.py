"""Questions asked of a dataset and its trees: one folder a question."""
