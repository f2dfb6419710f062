"""`mtadapt score`: the report's columns for any files."""

from collections.abc import Sequence
from pathlib import Path

from mtadapt.base.errors import InputError
from mtadapt.formats.delimited import is_formula
from mtadapt.formats.files import read_text
from mtadapt.metrics.catalogue import make_metrics
from mtadapt.metrics.comparison import Comparison


def score_files(
    hypotheses: Sequence[Path],
    references: Sequence[Path],
    language: str,
    synonyms: Path | None = None,
    tokeniser: str | None = None,
) -> Comparison:
    texts = {path: read_text(path) for path in (*references, *hypotheses)}
    first = references[0]
    # Blank lines at the very end of a file are an editor's, unless other files have text there.
    length = max(
        (n for lines in texts.values() for n, line in enumerate(lines, 1) if line), default=0
    )
    if not any(texts[first]):
        raise InputError(f"{first} has no text.")
    for path, lines in texts.items():
        if len(lines) < length:
            other = next(other for other in texts if len(texts[other]) >= length)
            raise InputError(
                f"{path} has {len(lines):,} lines but {other} has {len(texts[other]):,}."
            )
    return Comparison(
        {_label(path): texts[path][:length] for path in hypotheses},
        [texts[path][:length] for path in references],
        make_metrics(language, len(references), synonyms, tokeniser),
    )


def _label(path: Path) -> str:
    return f"./{path}" if is_formula(str(path)) else str(path)
