"""Hugging Face encoder-decoders as general models. These need the `pretrained` extra."""

from mtadapt.base.errors import InputError

try:
    import ctranslate2  # noqa: F401
    import transformers
except ModuleNotFoundError as error:
    raise InputError(
        f"Pretrained models need {error.name}: install mtadapt with its `pretrained` extra."
    ) from None

transformers.utils.logging.disable_progress_bar()
