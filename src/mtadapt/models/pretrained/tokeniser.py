"""A pretrained model's tokeniser, for training and for CTranslate2."""

from pathlib import Path
from typing import Any, NamedTuple, Self

from transformers import AutoTokenizer

from mtadapt.text.subwords import END

# Batches reserve the lowest ids, so the model's own are moved up.
ID_SHIFT = END + 1


class Tokeniser:
    """One side of the model's vocabulary. Markup such as `</s>` in a line is plain text."""

    def __init__(self, inner: Any, is_target: bool, prefix: str = "") -> None:
        self.inner, self.prefix = inner, prefix
        self._argument = "text_target" if is_target else "text"

    def tokens(self, line: str) -> list[str]:
        """With the closing token."""
        return list(self.inner.convert_ids_to_tokens(self._ids(self.prefix + line)))

    def encode_packed(self, line: str) -> str:
        return "".join(chr(ID_SHIFT + id_) for id_ in self._ids(self.prefix + line)[:-1])

    def decode(self, tokens: list[str]) -> str:
        return str(self.inner.convert_tokens_to_string(tokens))

    def knows(self, character: str) -> bool:
        return self.inner.unk_token_id not in self._ids(character)

    def _ids(self, text: str) -> list[int]:
        return list(self.inner(**{self._argument: text}, verbose=False)["input_ids"])


class Tokenisers(NamedTuple):
    source: Tokeniser
    target: Tokeniser

    @classmethod
    def load(cls, location: Path | str, prefix: str, revision: str | None = None) -> Self:
        inner = AutoTokenizer.from_pretrained(location, revision=revision, trust_remote_code=False)
        return cls(Tokeniser(inner, False, prefix), Tokeniser(inner, True))
