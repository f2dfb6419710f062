"""Xcode's string catalogues, which hold every language."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from mtadapt.base.errors import InputError
from mtadapt.base.lines import Pair
from mtadapt.config.corpora import Languages
from mtadapt.formats.codes import choose, matches
from mtadapt.formats.document import Document, Gap, Original, note_on
from mtadapt.formats.inline import Masked, Piece
from mtadapt.formats.plurals import categories, is_one_alone, serves_as_singular
from mtadapt.formats.splicing import Decoded, Edit, edited, indent_before
from mtadapt.formats.streams import Stream
from mtadapt.formats.strings.json import json_tree
from mtadapt.formats.strings.tree import Path
from mtadapt.text.translation import Translation

Data = dict[str, Any]


class _Catalogue:
    def __init__(self, file: Decoded, languages: Languages) -> None:
        self.tree, data = json_tree(file), json.loads(file.text)
        try:
            self.entries: dict[str, Data] = {
                key: entry
                for key, entry in data["strings"].items()
                if entry.get("shouldTranslate", True) and entry.get("extractionState") != "stale"
            }
            codes = {c for entry in self.entries.values() for c in entry.get("localizations", {})}
            self.original = data["sourceLanguage"]
            codes.add(self.original)
        except (KeyError, TypeError, AttributeError):
            raise InputError(f"{file.name} is not a string catalogue.") from None
        self.source = (
            self.original
            if matches(languages.source, self.original)
            else choose(languages.source, codes, file.name)
        )
        if not self.source:
            raise InputError(f"{file.name} holds only {', '.join(sorted(codes))}.")
        new_code = languages.target.replace("_", "-")
        self.target = choose(languages.target, codes, file.name) or new_code

    def side(self, key: str, code: str | None) -> Data:
        """A key that was taken from the code is its own text in the original language."""
        entry = self.entries[key]
        is_own_text = code == self.original and entry.get("extractionState") != "manual"
        own = {"stringUnit": {"state": "translated", "value": key}} if is_own_text else {}
        side: Data = entry.get("localizations", {}).get(code, own)
        return side

    def texts(self, key: str, code: str | None) -> dict[Path, str]:
        """Those that a person wrote. Xcode leaves the original language's in the state `new`."""
        return {
            path: unit.get("value", "")
            for path, unit in _units(self.side(key, code))
            if code == self.original or unit.get("state") == "translated"
        }


def read_xcstrings(stream: Stream, languages: Languages) -> Iterator[Pair]:
    catalogue = _Catalogue(Decoded.of(stream.content.read(), "utf-8", stream.file), languages)
    for key in catalogue.entries:
        sources, targets = (catalogue.texts(key, c) for c in (catalogue.source, catalogue.target))
        yield from ((text, targets.get(path, "")) for path, text in sources.items())


def open_xcstrings(original: Original) -> Document:
    file = Decoded.of(original.content, "utf-8", original.file)
    catalogue = _Catalogue(file, original.languages)
    missing: list[tuple[str, str, Data, Masked]] = []
    for key, entry in catalogue.entries.items():
        source = _with_plurals(catalogue.side(key, catalogue.source), original.languages.target)
        target = catalogue.side(key, catalogue.target)
        new = [(path, unit) for path, unit in _merge(source, target) if unit.get("value")]
        missing += [
            (key, ".".join([key, *path]), unit, _masked(unit["value"])) for path, unit in new
        ]
        sides = entry.get("localizations", {}) | {catalogue.target: target}
        entry["localizations"] = dict(sorted(sides.items()))

    def render(translations: Sequence[Translation]) -> bytes:
        for (_, _, unit, masked), translation in zip(missing, translations, strict=True):
            state = "needs_review" if note_on(translation) else "translated"
            unit.update(state=state, value=masked.restore(translation.text, str))
        changed, edits = {key for key, *_ in missing}, []
        for node in next(n for n in catalogue.tree.children if n.key == "strings").children:
            if node.key in changed:
                text = _as_xcode_writes({node.key: catalogue.entries[node.key]})[4:-2]
                indent = indent_before(file.text, node.start) or ""
                edits.append(Edit(node.start, node.end, text.replace("\n  ", f"\n{indent}")))
        return file.encoded(edited(file.text, edits))

    gaps = [Gap(masked.text, place) for _, place, _, masked in missing]
    return Document(gaps, render)


def _units(data: Data, path: Path = ()) -> Iterator[tuple[Path, Data]]:
    for key, value in data.items():
        if key == "stringUnit":
            yield path, value
        elif isinstance(value, dict):
            yield from _units(value, (*path, key))


def _with_plurals(data: Any, language: str) -> Any:
    """A copy, with the language's plural forms. Apple gives `zero` to any language."""
    if not isinstance(data, dict):
        return data
    if "other" in (forms := data.get("plural", {})):
        names = sorted({*categories(language), *({"zero"} & set(forms))})
        one, other = (json.dumps(forms.get(name)) for name in ("one", "other"))
        if not serves_as_singular(one, other, is_one_alone(language)):
            forms = forms | {"one": forms["other"]}
        data = data | {"plural": {name: forms.get(name, forms["other"]) for name in names}}
    return {key: _with_plurals(value, language) for key, value in data.items()}


def _merge(source: Data, target: Data, path: Path = ()) -> Iterator[tuple[Path, Data]]:
    """Gives `target` the units that it lacks. One that varies otherwise is a person's choice."""
    # Xcode starts a `new` unit as a copy of the source.
    copies = [{"state": "new", "value": unit.get("value")} for _, unit in _units(source)]
    has_text = any(unit.get("value") and unit not in copies for _, unit in _units(target))
    if not has_text and "stringSet" not in source:
        target.clear()
        target.update(source)
        yield from _units(target, path)
    elif path[-1:] == ("plural",) or source.keys() == target.keys():
        for key, value in source.items():
            if isinstance(value, dict) and key != "stringUnit":
                yield from _merge(value, target.setdefault(key, {}), (*path, key))


def _masked(text: str) -> Masked:
    parts = enumerate(re.split(r"(%(?:\d+\$)?#@\w+@|%arg)", text))
    return Masked([Piece("lone" if n % 2 else "text", part, part) for n, part in parts])


def _as_xcode_writes(data: Data) -> str:
    return json.dumps(data, ensure_ascii=False, indent=2, separators=(",", " : "))
