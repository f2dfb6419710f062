"""Markdown: CommonMark, with tables, footnotes and front matter."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import unescapeAll
from markdown_it.helpers import parseLinkLabel
from markdown_it.rules_inline import StateInline

from mtadapt.base.errors import InputError
from mtadapt.formats.inline import Masked, Piece
from mtadapt.formats.prose.html import TEMPLATE_CODE, attributes_in, sentences_in
from mtadapt.formats.prose.whole import Finder, Prose
from mtadapt.formats.splicing import Passage, line_at
from mtadapt.formats.strings.yaml import texts_at

# Inline markup is parsed here instead, as the library's tokens have no positions.
_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")
_INLINE = MarkdownIt("commonmark").inline
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*(?>\r\n?|\n)(.*?[\r\n])??\1[ \t]*(?:\r\n?|\n|\Z)", re.S
)
# Line breaks that mean something, code, addresses, and what extensions add to CommonMark.
_KEPT = re.compile(
    rf"""(?:\ \ +|\\)\n | (?:\A|\n)(?::::|!!!|\?\?\?|\[!\w+\]|\{{%|\{{\{{[<%]|===\ ").*\n?
    | (?:\A|\n)(?:\[\^[^\]\s]+\]:|:)\  | \A\[[\ xX]\]\  | \[\^[^\]\s]+\] | {TEMPLATE_CODE}
    | \{{:[^{{}}]*\}} | <(code|kbd|samp|tt)>[^<]*</\1> | (?<!\w):[a-z_]+:(?!\w)
    | \$\$[^$]+\$\$ | \$[^\s$\d](?:[^$\n]*[^\s$])?\$(?!\w) | \bhttps?://[^\s<>]*[^\s<>.,;:!?)\]*_]""",
    re.VERBOSE,
)
_WORD = re.compile(r"[^\W_]+| +\n?")
# What would make a line an item of a list, a heading or a quotation.
_BLOCK_START = re.compile(r"(?:\d+(?=[.)])|(?![.)]))([.)+-](?= )|#+(?= )|>)")
_SPECIAL = set("\\`*_[]<&|~")


def _blocks(text: str) -> tuple[list[Any], list[int], dict[str, Any]]:
    """The tokens after any front matter, where each line starts, and the links' definitions."""
    start = match.end() if (match := _FRONT_MATTER.match(text)) else 0
    lines = [start, *(m.end() for m in re.compile("\r\n?|\n").finditer(text, start)), len(text)]
    return _BLOCKS.parse(text[start:], definitions := {}), lines, definitions  # type: ignore[var-annotated]


def _front_matter(text: str) -> Iterator[tuple[str, Passage]]:
    if (match := _FRONT_MATTER.match(text)) and match[1] == "---" and match[2]:
        for key, passage in texts_at(match[2], {"title", "subtitle", "description", "summary"}):
            yield key, passage.shifted(match.start(2))


def _html(find: Finder, text: str) -> Iterator[tuple[str, Passage]]:
    tokens, lines, _ = _blocks(text) if "<" in text else ([], [], {})
    for token in (token for token in tokens if token.type == "html_block"):
        start, end = (lines[number] for number in token.map)
        # In a quotation, each line's `>` would be taken for text.
        if not text[start:end].lstrip().startswith((">", "-", "*")):
            yield from ((kind, p.shifted(start)) for kind, p in find(text[start:end]))


def _paragraphs(text: str) -> Iterator[tuple[str, Passage]]:
    tokens, starts, definitions = _blocks(text)
    done = 0
    for parent, token in pairwise(tokens):
        if token.type != "inline" or not token.content:
            continue
        content = token.content.replace("|", "\\|") if parent.tag in ("td", "th") else token.content
        lines, spans = [line.lstrip(" \t") for line in content.split("\n")], []
        for number, line in enumerate(lines, start=token.map[0]):
            find = text.rfind if parent.tag == "p" else text.find
            start = find(line, max(done, starts[number]), starts[number + 1])
            done = start + len(line)
            spans.append((start, done))
        if any(start < 0 for start, _ in spans):
            raise InputError(f"has control characters in line {line_at(text, starts[number])}.")
        breaks = (text[a[1] : b[0]] for a, b in pairwise(spans))
        state = StateInline("\n".join(lines), _BLOCKS, definitions, [])
        pieces = [_as_in_file(piece, breaks) for piece in _pieces(state, len(state.src))]
        masked = Masked(pieces)
        write = partial(_written, masked, pieces)
        yield parent.tag, Passage(spans[0][0], done, masked.text, write, masked.plain)


def _as_in_file(piece: Piece, breaks: Iterator[str]) -> Piece:
    """A line break comes with the next line's indent and quotation marks."""
    if "\n" not in piece.raw:
        return piece
    return piece._replace(raw=re.sub("\n", lambda _: next(breaks), piece.raw))


def _pieces(state: StateInline, end: int) -> Iterator[Piece]:
    source, opened = state.src, set[str]()
    while (start := state.pos) < end:
        if match := _KEPT.match(source, start, end) or _WORD.match(source, start, end):
            state.pos = match.end()
            yield Piece(
                "lone" if match.re is _KEPT else "text", match[0], re.sub(" *\n", " ", match[0])
            )
        elif source[start] in "*_~":
            run = state.scanDelims(start, source[start] != "_")
            state.pos += run.length
            raw = source[start : state.pos]
            if not (run.can_open or run.can_close) or raw == "~":
                yield Piece("text", raw, raw)
                continue
            closes = run.can_close and (raw in opened or not run.can_open)
            opened = opened - {raw} if closes else opened | {raw}
            yield Piece("closes" if closes else "opens", raw, name=raw)
        else:
            yield from _markup(state)


def _markup(state: StateInline) -> Iterator[Piece]:
    source, start = state.src, state.pos
    if source[start] in "\\`<&[!":
        _INLINE.skipToken(state)
    else:
        state.pos += 1
    end = state.pos
    raw = source[start:end]
    if len(raw) == 1 or raw[0] in "\\&" or not raw.strip("`"):
        yield Piece("text", raw, unescapeAll(raw).replace("\n", " "))
    elif raw[0] in "[!" and (label_end := parseLinkLabel(state, source.index("[", start))) > 0:
        state.pos = label = source.index("[", start) + 1
        yield Piece("opens", source[start:label], name="[")
        yield from _pieces(state, label_end)
        closing = source[label_end:end]
        if closing in ("]", "][]"):  # The text is also the definition's name, which stays.
            closing = f"][{' '.join(source[label:label_end].split())}]"
        yield Piece("closes", closing, name="[")
        state.pos = end
    elif tag := re.match(r"<(/?)(\w+)(?=[\s>])", raw):
        yield Piece("closes" if tag[1] else "opens", raw, name=tag[2])
    else:
        yield Piece("lone", raw, raw)


def _written(masked: Masked, pieces: list[Piece], translation: str) -> str:
    """What would be new markup is escaped. What the source left bare is left bare."""
    bare = {c for p in pieces if p.role == "text" and p.raw == p.shown for c in p.raw}
    bare -= {c for p in pieces if p.role == "text" and p.raw != p.shown for c in p.shown}
    escapes = str.maketrans({c: f"\\{c}" for c in _SPECIAL - bare} | {"\n": " "})
    # Emphasis cannot start or end with a space.
    translation = re.sub(r"(<inline-\d+>)( +)", r"\2\1", translation)
    translation = re.sub(r"( +)(</inline-\d+>)", r"\2\1", translation).strip(" ")
    written = masked.restore(translation, lambda part: part.translate(escapes))
    if _BLOCK_START.match(masked.text) or not (block := _BLOCK_START.match(written)):
        return written
    return f"{written[: block.start(1)]}\\{written[block.start(1) :]}"


MARKDOWN = Prose(
    [_front_matter, partial(_html, attributes_in), partial(_html, sentences_in), _paragraphs],
    "<!-- {}\n-->",
)
