"""How the config names text: the parts from which a corpus is put together."""

from collections.abc import Mapping
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    PositiveInt,
    Tag,
    model_validator,
)

from mtadapt.config.section import Section


class ColumnChoice(Section):
    """The columns of a table, or the keys of JSON Lines. Numbers count from 1."""

    source: PositiveInt | str | None = None
    """The heading or number of the source's column."""
    target: PositiveInt | str | None = None
    """The same for the target."""


def _check_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError(f"there is no encoding called {name}") from None
    return name


class File(Section):
    """Lines of text, or any [format](formats.md), plain or compressed (.gz, .bz2, .xz). A bare
    string is a `path`."""

    path: str | None = None
    """A local file. Relative paths start at `data`."""
    url: Annotated[str, Field(pattern=r"^https?://")] | None = None
    """An address to download, instead of `path`."""
    sha256: Annotated[str, Field(pattern=r"^[0-9a-fA-F]{64}$")] | None = None
    """The checksum of the download. Required with `url`."""
    member: str | None = None
    """The file to read inside a tar or zip archive. With `*`, all that match, in archive order."""
    encoding: Annotated[str, AfterValidator(_check_encoding)] = "utf-8"
    """Such as `cp1252` or `utf-16`. XML and PO files state their own."""
    columns: ColumnChoice | None = None
    """Where a table's header does not name the languages: `{source: name, target: nombre}`."""
    detokenise: bool = False
    """Turn Moses-tokenised text, such as `It isn 't cheap .`, back into ordinary text."""

    @property
    def name(self) -> str:
        return self.path or urlsplit(str(self.url)).path

    @model_validator(mode="before")
    @classmethod
    def _accept_bare_path(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _check_location(self) -> Self:
        if (self.path is None) == (self.url is None):
            raise ValueError("give either `path` or `url`")
        if (self.url is None) != (self.sha256 is None):
            raise ValueError("`url` and `sha256` go together")
        return self

    def __str__(self) -> str:
        location = str(self.path or self.url)
        return f"{self.member} in {location}" if self.member else location


class AlignedFiles(Section):
    """Two files whose lines translate each other."""

    source: File
    """The text in the source language."""
    target: File
    """The text in the target language."""


class Wheel(Section):
    """The gettext catalogues in a wheel, which is downloaded but never installed or run."""

    wheel: Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w.-]*==[\w.!+]+$")]
    """A pinned requirement, such as `django==6.1.3`."""

    def __str__(self) -> str:
        return self.wheel


class Named(Section):
    """A public corpus in the experiment's languages. Give one of the two keys."""

    opus: Annotated[str, Field(pattern=r"^\w[\w.+-]*/v[\w.-]+$")] | None = None
    """An OPUS corpus and its version, such as `Europarl/v8`."""
    sacrebleu: Annotated[str, Field(pattern=r"^\w[\w./-]*$")] | None = None
    """One of sacreBLEU's test sets, such as `wmt13`."""

    @model_validator(mode="after")
    def _check_one_name(self) -> Self:
        if (self.opus is None) == (self.sacrebleu is None):
            raise ValueError("give either `opus` or `sacrebleu`")
        return self

    def __str__(self) -> str:
        return f"opus-{self.opus}" if self.opus else f"sacrebleu-{self.sacrebleu}"


Part = File | AlignedFiles | Wheel | Named


def files_of(part: Part) -> list[File | Wheel | Named]:
    return [part.source, part.target] if isinstance(part, AlignedFiles) else [part]


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _kind_of_part(value: Any) -> str:
    keys = dict(value).keys() if isinstance(value, Mapping | Section) else set()
    kinds = {
        "[wheel]": {"wheel"},
        "[named]": {"opus", "sacrebleu"},
        "[files]": {"source", "target"},
    }
    return next((kind for kind, own in kinds.items() if own & keys), "[file]")


def _kind_of_split(value: Any) -> str:
    # Snakemake's --config gives nested numbers as strings.
    return "[size]" if isinstance(value, int) or str(value).isdecimal() else "[text]"


_AnyPart = (
    Annotated[File, Tag("[file]")]
    | Annotated[Wheel, Tag("[wheel]")]
    | Annotated[Named, Tag("[named]")]
)
_ParallelPart = Annotated[
    Annotated[AlignedFiles, Tag("[files]")] | _AnyPart, Discriminator(_kind_of_part)
]
_MonolingualPart = Annotated[
    _AnyPart,
    Discriminator(
        _kind_of_part,
        custom_error_type="one_language",
        custom_error_message="Give the text of one language",
    ),
]
Parallel = Annotated[list[_ParallelPart], Field(min_length=1), BeforeValidator(_as_list)]
Monolingual = Annotated[list[_MonolingualPart], Field(min_length=1), BeforeValidator(_as_list)]

_Size = Annotated[PositiveInt, Tag("[size]")]
ParallelOrSize = Annotated[
    _Size | Annotated[Parallel, Tag("[text]")], Discriminator(_kind_of_split)
]
MonolingualOrSize = Annotated[
    _Size | Annotated[Monolingual, Tag("[text]")], Discriminator(_kind_of_split)
]
