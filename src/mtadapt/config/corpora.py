"""The sections of the config that say what an experiment starts from."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    PositiveInt,
    model_validator,
)

from mtadapt.config.parts import Monolingual, MonolingualOrSize, Parallel, ParallelOrSize
from mtadapt.config.section import Section


def _check_name_is_free(name: str) -> str:
    if name in ("source", "reference"):
        raise ValueError(f"the report uses the name `{name}`, so an outside system cannot")
    return name


OutsideName = Annotated[str, Field(pattern=r"^\w[\w.-]*$"), AfterValidator(_check_name_is_free)]


class Languages(Section):
    """The language pair, as codes such as `en` or `pt_BR`."""

    source: Annotated[str, Field(pattern=r"^[A-Za-z]{2,3}([_-]\w+)*$")]
    """The language to translate from."""
    target: Annotated[str, Field(pattern=r"^[A-Za-z]{2,3}([_-]\w+)*$")]
    """The language to translate into."""

    @property
    def codes(self) -> tuple[str, str]:
        return self.source, self.target


class Published(Section):
    """A Hugging Face model of the Marian, T5, NLLB-200, M2M-100 or mBART-50 family. A bare string
    is its `name`."""

    name: Annotated[str, Field(pattern=r"^[\w./~]")]
    """A name on the Hub, such as `Helsinki-NLP/opus-mt-en-es`, or a folder. Relative paths start
    at `data`."""
    revision: str | None = None
    """A commit, tag or branch on the Hub. The commit that is used is recorded in any case."""
    prefix: str | None = None
    """Text to put before each source line, such as `>>spa<< `. By default it is the one that the
    model has for these languages, if any. An empty one also skips the check of a Marian model's
    stated languages."""

    @model_validator(mode="before")
    @classmethod
    def _accept_bare_name(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value


class General(Section):
    """The general model: the text that it learns from, or a pretrained one. A `model` takes no
    notice of the sections `subwords`, `network` and `training`, or of `ensemble.members`. With
    neither, each domain's systems are built from its `memory` alone."""

    train: Parallel | None = None
    """The training pairs."""
    dev: ParallelOrSize = 1000
    """Pairs for early stopping, or how many to cut from `train`, if there is one."""
    test: ParallelOrSize = 1000
    """Pairs for `general_bleu`, or how many to cut from `train`, if there is one."""
    model: Published | None = None
    """A [published model](#a-published-model) to adapt, instead of training one."""
    reverse_model: Published | None = None
    """Another, for the opposite direction. Without it, a phrase-based teacher learns to reverse
    the model's translations."""
    text: Monolingual | None = None
    """General text in the source language. Without `train`, the model's own translations of it
    are the general pairs. The default is `pool.source`, or else the domain's own text."""
    max_lines: PositiveInt = 5000
    """The most lines of `text` to translate."""

    @model_validator(mode="after")
    def _check_keys_go_together(self) -> Self:
        if not self.model and (self.reverse_model or self.text):
            raise ValueError("`reverse_model` and `text` need a `model`")
        if self.train and self.text:
            raise ValueError("give either `train` or `text`")
        return self

    def has(self, split: Literal["dev", "test"]) -> bool:
        return bool(self.train) or not isinstance(getattr(self, split), int)


class Pool(Section):
    """Mixed monolingual text from which each domain selects."""

    source: Monolingual | None = None
    """Text in the source language. Without any, a domain selects from its sample or memory."""
    target: Monolingual | None = None
    """Text in the target language. Most of the `adapted` system's gain comes from it."""


class Domain(Section):
    """A kind of text to adapt to."""

    test: ParallelOrSize | None = None
    """Pairs for the report, or how many to cut from `corpus`, or else from `memory`. Without
    them, a model is still shipped, but its gain is not measured."""
    dev: ParallelOrSize | None = None
    """Pairs that tune the systems and choose the one to ship, or how many to cut likewise. Without
    them, the general dev set stands in."""
    sample: MonolingualOrSize | None = None
    """Untranslated text that guides selection, or how many lines to cut from `corpus`. Without
    it, the sides of `memory` serve, also for any pool that is missing."""
    memory: ParallelOrSize | None = None
    """Real pairs for the `+memory` systems, or how many to cut from `corpus`. Of several
    translations of a line, the last is its exact match."""
    corpus: Parallel | None = None
    """For experiments on monolingual adaptation: pairs to cut the sets above from. The rest
    becomes two disjoint monolingual halves, which join the pools."""
    outside_systems: dict[OutsideName, str] = Field(default={})
    """More rows for the report: a name, and a local file that translates the test source. It
    may follow the lines of `test` or those of `results/<domain>/test/source.txt`."""

    @model_validator(mode="after")
    def _check_sizes_have_a_corpus(self) -> Self:
        for name, split in self:
            cuts_memory = name in ("test", "dev") and isinstance(self.memory, list)
            if isinstance(split, int) and not (self.corpus or cuts_memory):
                raise ValueError(f"`{name}` is a number of lines, but no `corpus` is given to cut")
        if self.outside_systems and not self.test:
            raise ValueError("`outside_systems` needs a `test`")
        return self
