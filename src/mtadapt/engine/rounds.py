"""Translate many sentences in rounds, each of which makes the next attempt at all that are left."""

from collections.abc import Collection, Iterable

from mtadapt.engine.attempts import Attempt, Attempts
from mtadapt.engine.names import Names
from mtadapt.models.interface import Hypothesis, Translator
from mtadapt.text.marked import Marked
from mtadapt.text.translation import Translation
from mtadapt.text.typography import plain


def translate_sentences(
    sentences: Collection[Marked], model: Translator, names: Names
) -> dict[Marked, Translation]:
    shouted = set(filter(names.is_shouted, sentences))
    ordinary = []
    for sentence in sentences:
        text = plain(sentence.text)
        ordinary.append(
            sentence._replace(text=names.lowered(text) if sentence in shouted else text)
        )
    left = {}
    for sentence, shown in zip(sentences, names.mark(ordinary), strict=True):
        is_shouted = sentence in shouted
        shown = _with_names_in_capitals(shown, sentence) if is_shouted else shown
        left[sentence] = iter(Attempts(shown, is_shouted, names))
    done = {}
    while left:
        attempts = {sentence: next(each) for sentence, each in left.items()}
        proposals = _propose(model, attempts.values())
        for sentence, (texts, count, finish) in attempts.items():
            if translation := finish([proposals[text, count] for text in texts]):
                done[sentence] = translation
                del left[sentence]
    return done


def _with_names_in_capitals(shown: Marked, sentence: Marked) -> Marked:
    spans = (s if s in sentence.spans else s._replace(output=s.output.upper()) for s in shown.spans)
    return shown._replace(spans=tuple(spans))


def _propose(
    model: Translator, attempts: Iterable[Attempt]
) -> dict[tuple[str, int], list[Hypothesis]]:
    """One call for each number of hypotheses. Only the first round has two."""
    wanted = dict.fromkeys((text, count) for texts, count, _ in attempts for text in texts)
    proposals = dict[tuple[str, int], list[Hypothesis]]()
    for count in sorted({count for _, count in wanted}):
        keys = [key for key in wanted if key[1] == count]
        proposals.update(zip(keys, model.propose([text for text, _ in keys], count), strict=True))
    return proposals
