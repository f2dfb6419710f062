"""The families of published models. They differ in how they are told the languages."""

import re
from collections.abc import Callable
from functools import partial

from mtadapt.base.errors import InputError
from mtadapt.config.corpora import Languages, Published
from mtadapt.models.pretrained.language_tokens import is_another_language, token_for
from mtadapt.models.pretrained.model import TransformersModel
from mtadapt.models.pretrained.settings import Cues
from mtadapt.text.languages import base_of

MODEL_TYPES = ("marian", "t5", "m2m_100", "mbart")


def _marian(model: TransformersModel, published: Published, languages: Languages) -> Cues:
    """A model with several target languages wants one named before each line, as `>>spa<<`."""
    name, prefix, tokeniser = published.name, published.prefix, model.tokeniser
    if tokeniser.separate_vocabs or not model.network.config.share_encoder_decoder_embeddings:
        raise InputError(f"{name} has a vocabulary for each side, which CTranslate2 cannot read.")
    source, target = tokeniser.source_lang or "", tokeniser.target_lang or ""
    tokens = tokeniser.supported_language_codes
    needs_token = bool(tokens) and not token_for(languages.target, [target])
    if prefix is None:
        token = token_for(languages.target, tokens)
        prefix = f"{token} " if token else ""
    elif not prefix and not needs_token:
        return Cues()  # The user vouches for its languages.
    token = prefix.strip()
    if is_another_language(source, languages.source) or (
        not tokens and is_another_language(target, languages.target)
    ):
        raise InputError(
            f"{name} translates from {source} to {target}, not from {languages.source} to "
            f'{languages.target}; if it can translate these, give it the `prefix` "".'
        )
    if (needs_token or token.startswith(">>")) and (
        token not in tokens or is_another_language(token, languages.target)
    ):
        raise InputError(
            f"{name} needs a `prefix` that stands for {languages.target}, but it has only "
            f"these: {' '.join(tokens) or 'none'}."
        )
    return Cues(prefix=prefix)


def _t5(model: TransformersModel, published: Published, languages: Languages) -> Cues:
    """The task is named in words, which the config lists."""
    if published.prefix is not None:
        return Cues(prefix=published.prefix)
    tasks = getattr(model.network.config, "task_specific_params", None) or {}
    task = tasks.get("translation_{}_to_{}".format(*map(base_of, languages.codes)))
    if tasks and not task:
        raise InputError(
            f"{published.name} lists no task from {languages.source} to {languages.target}; if it "
            "can translate these, give its `prefix`."
        )
    return Cues(prefix=task.get("prefix", "") if task else "")


def _multilingual(
    pattern: str, model: TransformersModel, published: Published, languages: Languages
) -> Cues:
    """Each side starts with its language's token, which `pattern` matches."""
    tokens = list(filter(re.compile(pattern).fullmatch, model.tokeniser.get_vocab()))

    def find(code: str) -> str:
        if token := token_for(code, tokens):
            return token
        raise InputError(f"{published.name} has no {code}, only: {' '.join(sorted(tokens))}.")

    source, target = map(find, languages.codes)
    # The stored Transformers folder then translates between these without being told.
    codes = {"src_lang": source.strip("_"), "tgt_lang": target.strip("_")}
    model.tokeniser.init_kwargs |= codes
    for side, code in codes.items():
        setattr(model.tokeniser, side, code)
    forced = model.tokeniser.convert_tokens_to_ids(target)
    model.network.generation_config.forced_bos_token_id = forced
    return Cues(prefix=published.prefix or "", source_token=source, target_token=target)


def _m2m_100(model: TransformersModel, published: Published, languages: Languages) -> Cues:
    # Its language tokens have ids, but reach CTranslate2 only if they are listed too.
    model.tokeniser.add_tokens(list(model.tokeniser.lang_token_to_id), special_tokens=True)
    return _multilingual("__[a-z]{2,3}__", model, published, languages)


# By the tokeniser, as NLLB-200 has the network of M2M-100.
_FAMILIES: dict[str, Callable[[TransformersModel, Published, Languages], Cues]] = {
    "MarianTokenizer": _marian,
    "T5Tokenizer": _t5,
    "NllbTokenizer": partial(_multilingual, "[a-z]{3}_[A-Z][a-z]{3}"),
    "M2M100Tokenizer": _m2m_100,
    "MBart50Tokenizer": partial(_multilingual, "[a-z]{2}_[A-Z]{2}"),
}


def set_languages(model: TransformersModel, published: Published, languages: Languages) -> Cues:
    """Check that `model` can translate between `languages`, and say how it is told to."""
    tokeniser = type(model.tokeniser).__name__
    if tokeniser not in _FAMILIES:
        raise InputError(
            f"{published.name} has a {tokeniser}, but only models with one of these can be "
            f"adapted: {', '.join(_FAMILIES)}."
        )
    return _FAMILIES[tokeniser](model, published, languages)
