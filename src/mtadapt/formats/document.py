"""What a format offers for filling in: the texts that a file lacks, and a way to add them."""

import io
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mtadapt.base.errors import InputError
from mtadapt.config.corpora import Languages
from mtadapt.config.parts import File
from mtadapt.formats.streams import Stream
from mtadapt.text.translation import Translation

# Every note of ours starts so, which is how a reader knows that the text is not a person's.
MARK = "mtadapt: needs review"


class AlreadyTranslatedError(InputError):
    """The output is there, and cannot be added to."""

    def __init__(self, name: object) -> None:
        super().__init__(
            f"{name} is there already, and is never overwritten, as it may hold a person's work; "
            "delete it to translate it again."
        )


class Gap(NamedTuple):
    text: str  # To be translated. Inline markup stands in it as the tags of `inline`.
    place: str  # A key or a line, for people to find it by.
    limit: int | None = None  # The most characters that the file allows.


class Document(NamedTuple):
    gaps: Sequence[Gap]
    # The file with a translation in each gap. It may use the document up, so call it once.
    render: Callable[[Sequence[Translation]], bytes]
    carries_marks: bool = True  # JSON, for one, has no place to mark a text for review.


class Unit(NamedTuple):
    """A text of a file that holds one language."""

    place: str
    text: str
    is_ours: bool  # It is marked for review.
    outline: str  # What else must be alike for another file's text at this place to translate it.

    @property
    def address(self) -> tuple[str, str]:
        return self.place, self.outline


class Original(NamedTuple):
    """A file to fill in, or to translate."""

    file: File
    suffix: str
    content: bytes
    languages: Languages
    existing: bytes = b""  # What the file that is to be written holds now, if it is another.
    existing_name: str = ""

    @classmethod
    def of(cls, stream: Stream, languages: Languages) -> "Original":
        return cls(stream.file, stream.suffix, stream.content.read(), languages)

    @property
    def existing_file(self) -> File:
        return self.file.model_copy(update={"path": self.existing_name, "member": None})

    def stream(self) -> Stream:
        return Stream(self.file, self.suffix, io.BufferedReader(io.BytesIO(self.content)))


def verdict_on(translation: Translation) -> str:
    """Such as `confidence 41; repeated`."""
    origin = ["from the memory"] if translation.origin == "memory" else []
    return "; ".join([f"confidence {translation.confidence}", *origin, *translation.warnings])


def note_on(*translations: Translation) -> str:
    """One line that is safe in any format's comment. A person's text needs none."""
    ours = [translation for translation in translations if translation.origin != "person"]
    if not ours:
        return ""
    warnings = dict.fromkeys(warning for each in ours for warning in each.warnings)
    worst = min(ours, key=lambda each: each.confidence)._replace(warnings=tuple(warnings))
    return harmless(f"{MARK}; {verdict_on(worst)}")


def harmless(text: str) -> str:
    """Without anything that could end a comment, or that a template would run."""
    return re.sub(r"[\x00-\x20<>{}\\*/&=-]+", " ", text).strip()


def encode(text: str, encoding: str, name: object) -> bytes:
    try:
        return text.encode(encoding)
    except UnicodeEncodeError as error:
        raise InputError(
            f"{name} is in {encoding}, which lacks the `{text[error.start]}` of a translation; "
            "convert it to UTF-8."
        ) from None
