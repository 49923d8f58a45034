"""From paths to a dataset: recognise, read, match ids, assemble, report."""
