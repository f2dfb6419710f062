"""The Python API."""

from mtadapt.engine.engine import load_translator

__all__ = ["load_translator"]
