"""What is wrong with a translation, as far as its source line can tell."""

import re
from collections import Counter
from enum import StrEnum

from mtadapt.config.corpora import Languages
from mtadapt.text.spans import SYNTAX
from mtadapt.text.words import is_repeating


class Fault(StrEnum):
    FIGURE_LOST = "figure lost"
    FIGURE_INVENTED = "figure invented"
    PLACEHOLDER_LOST = "placeholder lost"
    PLACEHOLDER_INVENTED = "placeholder invented"
    UNTRANSLATED = "untranslated"
    REPEATED = "repeated"
    OMITTED = "probably omitted"


def faults_of(source: str, translation: str, languages: Languages) -> list[Fault]:
    figures, ours = (Counter(re.findall(r"\d+", line)) for line in (source, translation))
    syntax, kept = (Counter(SYNTAX.findall(line)) for line in (source, translation))
    found = {
        Fault.FIGURE_LOST: figures - ours,
        Fault.FIGURE_INVENTED: ours - figures,
        Fault.PLACEHOLDER_LOST: syntax - kept,
        Fault.PLACEHOLDER_INVENTED: kept - syntax,
        Fault.UNTRANSLATED: source == translation,
        Fault.REPEATED: is_repeating(translation, source),
        Fault.OMITTED: len(translation) < len(source) / 2,
    }
    return [fault for fault, is_found in found.items() if is_found]
