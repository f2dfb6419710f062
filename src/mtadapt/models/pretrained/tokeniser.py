"""A stored model's tokeniser, read from its standard files without Transformers."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Self

import tokenizers
from sentencepiece import SentencePieceProcessor

from mtadapt.models.pretrained.settings import CTRANSLATE2, TRANSFORMERS, Settings
from mtadapt.text.subwords import END

# Batches reserve the lowest ids, so the model's own are moved up.
ID_SHIFT = END + 1
_CLOSING, _UNKNOWN = "</s>", "<unk>"
_SPECIAL = re.compile(r"</?s>|<pad>|>>\w+<<|__\w+__|madeupword\d+")
_MOST_TOKENS = 512  # None of the families was trained on more.

# Many models were trained on text in which these had been made plain.
_PLAIN = {
    **dict.fromkeys("‘’‚‹›´", "'"),
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("‐‑–—", "-"),
    "…": "...",
}


class _SentencePiece:
    def __init__(self, file: Path) -> None:
        self.inner = SentencePieceProcessor(model_proto=file.read_bytes())

    def split(self, text: str) -> list[str]:
        # Marian's language tokens, such as >>spa<<, are not among its pieces.
        cue = re.match(r">>\w+<<", text)
        pieces: list[str] = self.inner.encode(text[cue.end() :] if cue else text, out_type=str)
        return [cue[0], *pieces] if cue else pieces

    def join(self, pieces: list[str]) -> str:
        text = self.inner.decode_pieces([p for p in pieces if not _SPECIAL.fullmatch(p)])
        return str(text).replace("▁", " ")  # A piece of the other language keeps this mark.


class _Tokenizers:
    def __init__(self, file: Path) -> None:
        try:
            self.inner = tokenizers.Tokenizer.from_file(str(file))
        except Exception as error:  # The library raises nothing more specific.
            raise ValueError(f"{file.name}: {error}") from None
        self.inner.no_truncation()
        self.inner.no_padding()

    def split(self, text: str) -> list[str]:
        return list(self.inner.encode(text, add_special_tokens=False).tokens)

    def join(self, pieces: list[str]) -> str:
        ids = map(self.inner.token_to_id, pieces)
        return str(self.inner.decode([id_ for id_ in ids if id_ is not None]))


class Tokeniser:
    """One side of the model's vocabulary."""

    def __init__(
        self, file: Path, ids: Mapping[str, int], positions: int, token: str | None, prefix: str
    ) -> None:
        self._pieces = _Tokenizers(file) if file.suffix == ".json" else _SentencePiece(file)
        self._ids, self._prefix, self.positions = ids, prefix, positions
        self.opening = [token] if token else []
        self._plain: dict[int, str] = {}
        self._plain = {ord(mark): plain for mark, plain in _PLAIN.items() if not self.knows(mark)}

    def tokens(self, line: str) -> list[str]:
        """With the language's token, if it has one, and the closing token."""
        return [*self.opening, *self._split(self._prefix + line), _CLOSING]

    def encode_packed(self, line: str) -> str:
        """For training, which sees no more of a line than the model has positions for."""
        tokens = self.tokens(line)[:-1][: self.positions - 1]
        return "".join(chr(ID_SHIFT + self._ids[token]) for token in tokens)

    def decode(self, tokens: list[str]) -> str:
        """Special tokens are left out."""
        return self._pieces.join(tokens).strip()

    def knows(self, character: str) -> bool:
        return _UNKNOWN not in self._split(character)

    def _split(self, text: str) -> list[str]:
        pieces = self._pieces.split(text.translate(self._plain))
        return [piece if piece in self._ids else _UNKNOWN for piece in pieces]


class Tokenisers(NamedTuple):
    source: Tokeniser
    target: Tokeniser

    @classmethod
    def load(cls, folder: Path, settings: Settings) -> Self:
        tokens = json.loads((folder / CTRANSLATE2 / "shared_vocabulary.json").read_bytes())
        ids = {token: id_ for id_, token in enumerate(tokens)}
        config = json.loads((folder / TRANSFORMERS / "config.json").read_bytes())
        positions = min(_MOST_TOKENS, config.get("max_position_embeddings", _MOST_TOKENS))
        source, target = (_file_of(side, folder / TRANSFORMERS) for side in cls._fields)
        return cls(
            Tokeniser(source, ids, positions, settings.source_token, settings.prefix),
            Tokeniser(target, ids, positions, settings.target_token, ""),
        )


def _file_of(side: str, folder: Path) -> Path:
    for name in (f"{side}.spm", "tokenizer.json", "sentencepiece.bpe.model"):
        if (folder / name).exists():
            return folder / name
    raise ValueError("it has no tokeniser.")
