"""Hugging Face encoder-decoders as general models. These need the `pretrained` extra.

Transformers and PyTorch take seconds to import, so translating uses neither.
"""

from importlib.util import find_spec

from mtadapt.base.errors import InputError

for _library in ("ctranslate2", "transformers"):
    if not find_spec(_library):
        raise InputError(
            f"Pretrained models need {_library}: install mtadapt with its `pretrained` extra."
        )
