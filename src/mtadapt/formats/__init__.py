"""The files that users have: read them as pairs, and fill in their missing translations."""
