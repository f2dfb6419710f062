"""Adapt machine translation to a domain without in-domain translations."""
