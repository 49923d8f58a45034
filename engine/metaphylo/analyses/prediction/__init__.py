"""Predicting a trait from genes, and how well that works on clades that were not seen."""
