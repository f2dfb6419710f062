"""Subtitles in SRT and WebVTT, a cue at a time."""

import html
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate

from mtadapt.base.errors import InputError
from mtadapt.formats.inline import Masked, Piece, without_tags
from mtadapt.formats.prose.whole import Prose
from mtadapt.formats.splicing import Passage

_TIME = r"\d[\d:]*[,.:]\d+"
_TIMING = rf"[ \t]*({_TIME})[ \t]*-->[ \t]*({_TIME})[^\r\n]*"
_BREAK = r"(?>\r\n?|\n)"
# Its lines end at an empty one or, where that was forgotten, at the next cue's number or timing.
_NEXT_CUE = rf"(?:\d+[ \t]*{_BREAK})?[ \t]*{_TIME}[ \t]*-->"
_CUE = re.compile(rf"(?<![^\r\n]){_TIMING}((?:{_BREAK}(?!{_NEXT_CUE})[ \t]*\S[^\r\n]*)*)")
_NEW_SPEAKER = r"\s*(?:<[^<>]*>)*(?:[-–—]|<v[ .])"
_SPEECH = re.compile(rf"\S[^\r\n]*(?:{_BREAK}(?!{_NEW_SPEAKER})[^\r\n]+)*")
_TAG = re.compile(r"(</?[a-zA-Z\d][^<>\r\n]*>|\{\\[^{}]*\})")


def _cues(is_vtt: bool, text: str) -> Iterator[tuple[str, Passage]]:
    """The lines of a cue are one text, but each speaker's are a text of their own."""
    cues = list(_CUE.finditer(text))
    if not cues:
        raise InputError("has no cues with timings.")
    for cue in cues:
        for number, speech in enumerate(_SPEECH.finditer(text, *cue.span(3))):
            raw = speech[0].rstrip()
            masked = Masked(list(_pieces(raw, html.unescape if is_vtt else str)))
            escape = partial(html.escape, quote=False) if is_vtt else str
            write = partial(_written, masked, escape, len(re.findall(_BREAK, raw)) + 1)
            timing = f"{cue[1]} to {cue[2]}".replace(",", ".")
            place = f"{timing} ({number + 1})" if number else timing
            end = speech.start() + len(raw)
            yield place, Passage(speech.start(), end, masked.text, write, masked.plain)


def _pieces(raw: str, unescape: Callable[[str], str]) -> Iterator[Piece]:
    for number, part in enumerate(_TAG.split(raw)):
        if not number % 2:
            yield Piece("text", part, unescape(re.sub(rf" *{_BREAK} *", " ", part)))
        elif tag := re.match(r"<(/?)([a-zA-Z]+)", part):
            yield Piece("closes" if tag[1] else "opens", part, name=tag[2].lower())
        else:
            yield Piece("lone", part)


def _written(masked: Masked, escape: Callable[[str], str], lines: int, translation: str) -> str:
    """On as many lines as the source, which are about equally long."""
    words = list(filter(None, re.split("[ \r\n]", translation.replace("-->", "->"))))
    ends = list(accumulate(len(without_tags(word)) + 1 for word in words))
    # A line that began with a dash would be another speaker's.
    places = [n for n, word in enumerate(words[1:]) if not re.match(_NEW_SPEAKER, word)]
    cuts = {
        min(places, key=lambda index: abs(ends[index] - ends[-1] * line / lines))
        for line in range(1, lines if places else 0)
    }
    text = "".join(word + ("\n" if index in cuts else " ") for index, word in enumerate(words))
    return masked.restore(text[:-1], escape)


SRT = Prose([partial(_cues, False)], comment=None, is_timed=True)
WEBVTT = Prose([partial(_cues, True)], "NOTE {}", is_timed=True)
