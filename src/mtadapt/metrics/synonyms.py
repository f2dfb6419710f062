"""Sets of synonyms from a MyThes thesaurus, an Open Multilingual Wordnet table or WordNet."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from mtadapt.base.errors import InputError
from mtadapt.base.lines import normalise
from mtadapt.formats.streams import decode

# Thesauri list other relations among the synonyms, marked thus.
_OTHER_RELATION = re.compile(r"\((ant|generic|similar|related|ober|gegen)", re.IGNORECASE)
_REMARK = re.compile(r"\(.*?\)")


def read_synonyms(path: Path) -> list[list[str]]:
    """Each sense's single words, in lower case."""
    try:
        senses = list(_read_thesaurus(path) if path.suffix == ".dat" else _read_wordnet(path))
    except (OSError, LookupError, ValueError) as error:
        raise InputError(f"{path} cannot be read as a thesaurus or WordNet: {error}.") from None
    words = ([_REMARK.sub("", word).strip().lower() for word in sense] for sense in senses)
    sets = [[word for word in sense if " " not in word and "_" not in word] for sense in words]
    if not any(len(sense) > 1 for sense in sets):
        raise InputError(f"{path} holds no synonyms in a known format.")
    return sets


def _read_thesaurus(path: Path) -> Iterator[list[str]]:
    encoding, _, body = path.read_bytes().partition(b"\n")
    lines = iter(body.decode(encoding.decode("utf-8-sig").strip()).strip().split("\n"))
    for entry in lines:
        headword, count = entry.rsplit("|", 1)
        for _, sense in zip(range(int(count)), lines, strict=False):
            yield [headword, *(w for w in sense.split("|")[1:] if not _OTHER_RELATION.search(w))]


def _read_wordnet(path: Path) -> Iterator[list[str]]:
    senses = defaultdict(list)
    with path.open("rb") as file:
        for line in map(normalise, decode(file, path)):
            match line.split(" "):
                case [sense, kind, *lemma] if kind.endswith("lemma"):
                    senses[sense].append(" ".join(lemma))
                case [offset, _, "n" | "v" | "a" | "s" | "r" as kind, count, *fields]:
                    if offset.isdigit() and len(offset) == 8:
                        senses[offset + kind] += fields[: 2 * int(count, 16) : 2]
    return iter(senses.values())
