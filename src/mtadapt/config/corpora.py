"""How the config names text."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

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


class File(Section):
    """Lines of UTF-8 text, plain or compressed (.gz, .bz2, .xz). A bare string is a `path`."""

    path: str | None = None
    """A local file. Relative paths start at `data`."""
    url: Annotated[str, Field(pattern=r"^https?://")] | None = None
    """An address to download, instead of `path`."""
    sha256: Annotated[str, Field(pattern=r"^[0-9a-fA-F]{64}$")] | None = None
    """The checksum of the download. Required with `url`."""
    member: str | None = None
    """The file to read inside a tar or zip archive. With `*`, all that match, in archive order."""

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


Part = File | AlignedFiles | Wheel


def files_of(part: Part) -> list[File | Wheel]:
    return [part.source, part.target] if isinstance(part, AlignedFiles) else [part]


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _kind_of_part(value: Any) -> str:
    is_wheel = isinstance(value, Wheel) or (isinstance(value, Mapping) and "wheel" in value)
    return "[wheel]" if is_wheel else "[files]"


def _kind_of_split(value: Any) -> str:
    return "[size]" if isinstance(value, int) else "[text]"


_WheelPart = Annotated[Wheel, Tag("[wheel]")]
_ParallelPart = Annotated[
    Annotated[AlignedFiles, Tag("[files]")] | _WheelPart, Discriminator(_kind_of_part)
]
_MonolingualPart = Annotated[
    Annotated[File, Tag("[files]")] | _WheelPart, Discriminator(_kind_of_part)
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


RESERVED_NAMES = ("source", "reference", "nmt", "ensemble", "adapted", "phrase")


def _check_name_is_free(name: str) -> str:
    if name in RESERVED_NAMES:
        raise ValueError(f"the report uses the name `{name}`, so an outside system cannot")
    return name


OutsideName = Annotated[str, Field(pattern=r"^\w[\w.-]*$"), AfterValidator(_check_name_is_free)]


class Languages(Section):
    """The language pair, as codes such as `en` or `pt_BR`."""

    source: Annotated[str, Field(pattern=r"^[A-Za-z]{2,3}([_-]\w+)*$")]
    """The language to translate from."""
    target: Annotated[str, Field(pattern=r"^[A-Za-z]{2,3}([_-]\w+)*$")]
    """The language to translate into."""


class General(Section):
    """The text that the general model learns from."""

    train: Parallel
    """The training pairs."""
    dev: ParallelOrSize = 1000
    """Pairs for early stopping, or how many to cut from `train`."""
    test: ParallelOrSize = 1000
    """Pairs for `general_bleu`, or how many to cut from `train`."""


class Pool(Section):
    """Mixed monolingual text from which each domain selects."""

    source: Monolingual | None = None
    """Text in the source language. Without any, a domain's sample is all there is to select."""
    target: Monolingual | None = None
    """Text in the target language. Most of the `adapted` system's gain comes from it."""


class Domain(Section):
    """A kind of text to adapt to."""

    test: ParallelOrSize
    """Pairs for the report, or how many to cut from `corpus`."""
    dev: ParallelOrSize | None = None
    """Pairs that stop fine-tuning and choose the model to ship, or how many to cut from `corpus`.
    Without them, the general dev set does both."""
    sample: MonolingualOrSize | None = None
    """Untranslated text that guides selection, or how many lines to cut from `corpus`."""
    memory: ParallelOrSize | None = None
    """Real pairs for `adapted+memory`, or how many to cut from `corpus`."""
    corpus: Parallel | None = None
    """Pairs to cut the sets above from. The rest becomes two disjoint monolingual halves, which
    join the pools."""
    outside_systems: dict[OutsideName, str] = Field(default={})
    """More rows for the report: a name, and a local file that translates the test source. It
    may follow the lines of `test` or those of `results/<domain>/test/source.txt`."""

    @model_validator(mode="after")
    def _check_sizes_have_a_corpus(self) -> Self:
        for name, split in self:
            if isinstance(split, int) and self.corpus is None:
                raise ValueError(f"`{name}` is a number of lines, but no `corpus` is given to cut")
        return self
