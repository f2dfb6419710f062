"""Which files of a folder to translate, and what their translations are called."""

import re
from collections.abc import Iterator
from pathlib import Path

from babel.localedata import exists

from mtadapt.config.corpora import Languages
from mtadapt.formats import monolingual
from mtadapt.formats.codes import matches
from mtadapt.formats.filling import OPENERS
from mtadapt.formats.streams import suffix_of, suffix_with_content
from mtadapt.text.languages import base_of

_CODE = r"(?P<code>[a-z]{2}(?:[-_](?:r?[A-Z]{2}|[A-Z][a-z]{3}|\d{3}))?)"
_IN_FOLDER = re.compile(rf"(?:values-)?{_CODE}(?:\.lproj)?")
_IN_FILE = re.compile(rf"(?:.*?[._])??{_CODE}(?:\.[a-z]{{2,}})+")

# Java projects keep these in the format of their strings.
_SETTINGS = re.compile(r"(application|gradle|local|log4j2?|logging|maven|sonar)(-.*)?")
_NOT_THE_PROJECTS = ("node_modules", "Pods")


def files_to_fill(folder: Path, output: Path, languages: Languages) -> dict[Path, Path | None]:
    """Each file with its translation's path, or with None if it is not to be translated."""
    is_in_place = folder.resolve() == output.resolve()
    files = [path.relative_to(folder) for path in _walk(folder, output.resolve())]
    suffixes = {path: _suffix(folder / path) for path in files}
    renamed = {path: _renamed(path, suffixes[path], languages, is_in_place) for path in files}
    # Where some files of a kind are named for the source, the others are its translations.
    named_kinds = {suffixes[path] for path in files if renamed[path] != path}
    present = set(files)

    def destination(path: Path) -> Path | None:
        suffix, is_renamed = suffixes[path], renamed[path] != path
        codes = [match["code"] for _, match in _parts(path) if match]
        are_targets = [matches(languages.target, code) for code in codes]
        if suffix in monolingual.SUFFIXES:
            is_translation = any(are_targets) or (codes and _without_codes(path) in present)
            is_source = not (is_in_place or suffix in named_kinds or is_translation)
            return output / renamed[path] if is_renamed or is_source else None
        if suffix not in OPENERS or (is_in_place and suffix == ".pot"):
            return None
        if not all(are_targets) and (is_in_place or not is_renamed):
            return None
        return output / (renamed[path].with_suffix(".po") if suffix == ".pot" else renamed[path])

    return {folder / path: destination(path) for path in files}


def _walk(folder: Path, output: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name in _NOT_THE_PROJECTS or path.is_symlink():
            continue
        if path.is_dir() and path.resolve() != output:
            yield from _walk(path, output)
        elif path.is_file():
            yield path


def _suffix(path: Path) -> str:
    if (suffix := suffix_of(path.name)) not in (".xml", ".ts"):
        return suffix
    with path.open("rb") as file:
        return suffix_with_content(suffix, file.read(1 << 16))


def _parts(path: Path) -> Iterator[tuple[str, re.Match[str] | None]]:
    """Each part of the path, and the language's code in it."""
    for number, part in enumerate(path.parts, start=1):
        match = (_IN_FILE if number == len(path.parts) else _IN_FOLDER).fullmatch(part)
        yield part, match if match and exists(base_of(match["code"])) else None


def _without_codes(path: Path) -> Path:
    """`fr/guide.md` and `guide.fr.md` would both translate `guide.md`."""
    *folders, (name, match) = _parts(path)
    if match and match.start("code"):
        name = name[: match.start("code") - 1] + name[match.end("code") :]
    return Path(*(folder for folder, code in folders if not code), name)


def _renamed(path: Path, suffix: str, languages: Languages, is_in_place: bool) -> Path:
    """With the target's code for the source's."""
    code = _spelled(languages.target, path, suffix)
    parts, found = [], list(_parts(path))
    for part, match in found:
        if match and matches(languages.source, match["code"]):
            part = part[: match.start("code")] + code + part[match.end("code") :]
        parts.append(f"values-{code}" if part == "values" and suffix == ".android" else part)
    # Java and .NET leave the code out of the source's name.
    joint = {".properties": "_", ".resx": "."}.get(suffix)
    is_unnamed = not any(match for _, match in found) and not _SETTINGS.fullmatch(path.stem)
    if joint and is_in_place and is_unnamed:
        return path.with_stem(path.stem + joint + code)
    return Path(*parts)


def _spelled(language: str, path: Path, suffix: str) -> str:
    """As the file's platform expects it."""
    code = language.replace("_", "-")
    if suffix == ".android":
        regional = re.sub("-(?=[A-Z]{2}$)", "-r", code)
        is_simple = re.fullmatch(r"\w+(-r\w\w)?", regional)
        return regional if is_simple else f"b+{code.replace('-', '+')}"
    is_extension = "_locales" in path.parts or path.name == "messages.json"
    return code.replace("-", "_") if is_extension or suffix in (".properties", ".arb") else code
