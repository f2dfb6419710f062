"""Score translations and report on them."""
