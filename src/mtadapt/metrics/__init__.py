"""Scores as per-sentence statistics that add up, with intervals and paired tests."""
