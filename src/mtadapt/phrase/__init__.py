"""The phrase-based system."""
