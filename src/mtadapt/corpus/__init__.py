"""Fetch, read and clean corpora, and keep test text out of training."""
