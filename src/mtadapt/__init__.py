"""Adapt machine translation to a domain."""
