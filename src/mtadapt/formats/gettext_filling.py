"""Filling in a gettext catalogue. Only the lines of entries that lack a translation change."""

import re
from collections import defaultdict
from collections.abc import Sequence

import polib

from mtadapt.formats.codes import WrongWayError
from mtadapt.formats.document import MARK, Document, Gap, Original, encode, note_on
from mtadapt.formats.gettext import line_break_of, originals, parse, plural_rule, runs_backwards
from mtadapt.formats.splicing import Decoded
from mtadapt.text.translation import Translation

_SLOT = re.compile(r"msgstr(?:\s*\[(\d+)\])?")


def open_catalogue(original: Original) -> Document:
    name, language = original.file, original.languages.target
    content = _merged(original) if original.existing else original.content
    catalogue = parse(content, name)
    if runs_backwards(catalogue, original.languages, name):
        raise WrongWayError(name)
    rule = plural_rule(catalogue, language)
    missing = [
        (entry, slot, text)
        for entry in catalogue
        for slot, text in enumerate(originals(entry, rule))
        if text and not (entry.obsolete or entry.msgstr or entry.msgstr_plural.get(slot))
    ]

    def render(translations: Sequence[Translation]) -> bytes:
        by_line: dict[int, dict[int, Translation]] = defaultdict(dict)
        for (entry, slot, _), translation in zip(missing, translations, strict=True):
            by_line[entry.linenum or 1][slot] = translation
        line_break = line_break_of(content)
        file = Decoded.of(content, catalogue.encoding, name)
        lines = file.text.split(line_break)
        pieces, done = [], 0
        for number, forms in by_line.items():
            start, end = _extent(lines, number - 1)
            pieces += lines[done:start] + _filled(lines[start:end], forms)
            done = end
        lines = pieces + lines[done:]
        has_plurals = any(entry.msgid_plural for entry, _, _ in missing)
        if missing and (catalogue.metadata or has_plurals):
            _complete_header(lines, catalogue, language, rule if has_plurals else "")
        return file.encoded(line_break.join(lines))

    return Document([Gap(text, f"line {e.linenum or 1}") for e, _, text in missing], render)


def is_template(original: Original) -> bool:
    """Whether it is a catalogue with no translations, which can only add to another."""
    return original.suffix in (".po", ".pot") and not any(
        entry.msgstr or any(entry.msgstr_plural.values())
        for entry in parse(original.content, original.file)
    )


def _merged(original: Original) -> bytes:
    """The existing catalogue, followed by the original's entries that it lacks."""
    existing = parse(original.existing, original.existing_file)
    wanted = {_key(e): e for e in parse(original.content, original.file) if not e.obsolete}
    ending = "\r\n" if b"\r\n" in original.existing else line_break_of(original.existing)
    line_break = line_break_of(original.existing)
    lines = original.existing.decode(existing.encoding).split(line_break)
    for entry in existing:
        if wanted.pop(_key(entry), None) is not None and entry.obsolete:
            _revive(lines, (entry.linenum or 1) - 1)
    text = line_break.join(lines)
    if wanted and not text.endswith(ending):
        text += ending
    text += "".join(f"\n{entry}" for entry in wanted.values()).replace("\n", ending)
    return encode(text, existing.encoding, original.existing_file)


def _key(entry: polib.POEntry) -> tuple[str | None, str]:
    return entry.msgctxt, entry.msgid


def _revive(lines: list[str], start: int) -> None:
    """An obsolete message that is needed again gets its translation back, as by `msgmerge`."""
    end = _first(lines, _first(lines, start, "#~ msgstr"), '(?!#~ (msgstr|"))')
    lines[start:end] = [
        line.removeprefix("#~ ").replace("#~|", "#|", 1) for line in lines[start:end]
    ]


def _first(lines: list[str], start: int, pattern: str) -> int:
    """The first row from `start` on that begins with `pattern`, or else the number of rows."""
    rows = range(start, len(lines))
    return next((row for row in rows if re.match(pattern, lines[row].strip())), len(lines))


def _ending_of(line: str) -> str:
    """What is left of it once a file is split at LF."""
    return "\r" if line.endswith("\r") else ""


def _extent(lines: list[str], start: int) -> tuple[int, int]:
    start = _first(lines, start, ".")
    end = _first(lines, _first(lines, start, "msgstr"), '(?!msgstr|"|$)')
    while not lines[end - 1].strip():
        end -= 1
    return start, end


def _filled(lines: list[str], forms: dict[int, Translation]) -> list[str]:
    """One entry, with its empty forms written, and fuzzy unless a person wrote them."""
    message, translation = _first(lines, 0, r"msgctxt|msgid|#\|"), _first(lines, 0, "msgstr")
    ending = _ending_of(lines[message])
    is_plural = _first(lines, 0, "msgid_plural") < translation
    slots: dict[int, list[str]] = {}
    for line in lines[translation:]:
        if match := _SLOT.match(line.strip()):
            slot = slots[int(match[1] or 0)] = []
        slot.append(line)
    # A template has two forms, which is one too many for some languages.
    slots = {n: slot for n, slot in slots.items() if re.search(r'"[^"\n]+"', "\n".join(slot))}
    for number, form in forms.items():
        key = f"msgstr[{number}]" if is_plural else "msgstr"
        slots[number] = [f'{key} "{polib.escape(form.text)}"{ending}']
    comments = [line for line in lines[:message] if not line.startswith(f"# {MARK}")]
    if note := note_on(*forms.values()):
        if (flags := _first(comments, 0, "#,")) == len(comments):
            comments.append(f"#, fuzzy{ending}")
        elif not any(re.match(r"\s*#,.*\bfuzzy\b", line) for line in comments):
            comments[flags] = comments[flags].replace("#,", "#, fuzzy,", 1)
        comments.insert(0, f"# {note}{ending}")
    return comments + lines[message:translation] + [x for n in sorted(slots) for x in slots[n]]


def _complete_header(lines: list[str], catalogue: polib.POFile, language: str, rule: str) -> None:
    """A template leaves its charset, language and plural rule to the translator."""
    ending = _ending_of(lines[0])
    stated = catalogue.metadata
    fields = {
        "Language": stated.get("Language") or language.replace("-", "_"),
        "Content-Type": stated.get("Content-Type", "text/plain; charset=CHARSET").replace(
            "=CHARSET", "=UTF-8"
        ),
        "Plural-Forms": rule or stated.get("Plural-Forms", ""),
    }
    if not stated:
        lines[:0] = [line + ending for line in ('msgid ""', 'msgstr ""', "")]
    start, end = _extent(lines, 0)
    for key, value in fields.items():
        if value != stated.get(key, ""):
            line = f'"{key}: {value}\\n"{ending}'
            if (row := _first(lines, start, f'"{key}:')) < end:
                lines[row] = line
            else:
                lines.insert(end, line)
                end += 1
