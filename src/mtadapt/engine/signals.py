"""What a line's confidence is worked out from: the model's signals, and those of the text."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping

from rapidfuzz.distance import Indel

from mtadapt.text.faults import Fault
from mtadapt.text.marked import Marked
from mtadapt.text.translation import Translation
from mtadapt.text.words import words_of


def signals_of(
    sentences: Mapping[Marked, Translation],
    faults: Collection[Fault],
    is_word: Callable[[str], bool],
) -> dict[str, float]:
    """Each is the mean over the sentences that have it, weighed by their lengths."""
    totals, lengths = defaultdict[str, float](float), Counter[str]()
    for sentence, translation in sentences.items():
        source = sentence.source
        for name, value in _signals(sentence, source, translation, is_word).items():
            totals[name] += value * len(source)
            lengths[name] += len(source)
    signals = {name: round(float(totals[name] / lengths[name]), 4) for name in totals}
    return signals | {
        "repeated": float(Fault.REPEATED in faults),
        "omitted": float(Fault.OMITTED in faults),
    }


def _signals(
    sentence: Marked, source: str, translation: Translation, is_word: Callable[[str], bool]
) -> dict[str, float]:
    words, made = words_of(sentence.text), set(words_of(translation.text))
    count = len(words) or 1
    ratio = math.log((len(translation.text) + 5) / (len(source) + 5))
    return {
        **translation.signals,
        "log_words": math.log(count),
        "log_characters": math.log(len(sentence.text)),
        "brevity": 1 / (count + 1),
        "word_length": sum(map(len, words)) / count,
        "short_words": sum(len(word) <= 3 for word in words) / count,
        "is_sentence": source[-1] in ".!?。",
        "is_in_capitals": source.isupper(),
        "likeness": Indel.normalized_similarity(sentence.text.lower(), translation.text.lower()),
        "one_word": count == 1,
        "shortness": max(-ratio, 0),
        "longness": max(ratio, 0),
        "copied_words": sum(word in made for word in words) / count,
        "unknown_words": 1 - sum(map(is_word, words)) / count,
        "carried_over": 1 - (len(sentence.text) - len(sentence.spans)) / len(source),
        "remembered": translation.origin == "memory",
        "fell_back": bool(translation.fallback),
    }
