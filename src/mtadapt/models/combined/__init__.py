"""A phrase-based system and a network, joined: each makes up for the other's faults."""
