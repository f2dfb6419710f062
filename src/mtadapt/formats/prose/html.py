"""HTML pages and fragments."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import partial
from html.parser import HTMLParser
from itertools import accumulate, groupby
from typing import NamedTuple

from mtadapt.formats.document import Original
from mtadapt.formats.inline import Masked, Piece, partners
from mtadapt.formats.prose.whole import Prose
from mtadapt.formats.splicing import Passage, has_words

_INLINE = re.compile(
    "|a|abbr|b|bdi|bdo|big|br|cite|code|data|del|dfn|em|font|i|img|input|ins|kbd|mark|math|q|s|samp"
    "|small|span|strike|strong|sub|sup|svg|time|tt|u|var|wbr"
)
_VOID = re.compile("area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
_NOT_TEXT = re.compile("code|kbd|math|pre|samp|script|style|svg|textarea|tt|var")
_ATTRIBUTE = re.compile(r"""([^\s=<>"']+)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""")
_TEXT_ATTRIBUTES = {"alt", "title", "placeholder", "aria-label"}
TEMPLATE_CODE = r"\{\{[^{}]*+\}\}|\{%[^{}]*?%\}|\{\#[^{}]*+\}|<%(?:[^%<]|%(?!>)|<(?!%))*+%>"


class _Token(NamedTuple):
    start: int
    role: str
    name: str = ""
    attributes: dict[str, str | None] = {}  # noqa: RUF012


class _Tokeniser(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.lines = [0, *(match.end() for match in re.finditer("\n", text))]
        self.tokens: list[_Token] = []
        self.feed(text)
        self.close()

    def _add(self, role: str, name: str = "", attrs: Sequence[tuple[str, str | None]] = ()) -> None:
        line, column = self.getpos()
        self.tokens.append(_Token(self.lines[line - 1] + column, role, name, dict(attrs)))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add("lone" if _VOID.fullmatch(tag) else "opens", tag, attrs)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add("lone", tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        self._add("closes", tag)

    def handle_data(self, data: str) -> None:
        if not self.tokens or self.tokens[-1].role != "text":
            self._add("text")

    def handle_comment(self, data: str) -> None:
        self._add("lone")

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]


def _tokens(text: str) -> Iterator[tuple[_Token, str]]:
    """Each with its raw text. An element that is not to be translated is one lone token."""
    tokens = _Tokeniser(text).tokens
    starts = [*(token.start for token in tokens), len(text)]
    index = 0
    while index < len(tokens):
        token, last = tokens[index], index
        classes = (token.attributes.get("class") or "").split()
        is_closed = token.attributes.get("translate") == "no" or "notranslate" in classes
        # On the page as a whole, that only keeps browsers from offering a translation.
        if (is_closed and token.name not in ("html", "body")) or _NOT_TEXT.fullmatch(token.name):
            last = _closing(tokens, index) if token.role == "opens" else index
            token = _Token(token.start, "lone", token.name)
        yield token, text[token.start : starts[last + 1]]
        index = last + 1


def _closing(tokens: list[_Token], index: int) -> int:
    """An element may be left open, and then it ends with its parent or at its next sibling."""
    name, opened = tokens[index].name, [tokens[index].name]
    for last in range(index + 1, len(tokens)):
        token = tokens[last]
        if token.role == "opens":
            if opened == [token.name] and name in ("p", "li", "td", "dd", "option"):
                return last - 1
            opened.append(token.name)
        elif token.role == "closes":
            if token.name not in opened:
                return last - 1
            while opened.pop() != token.name:
                pass
            if not opened:
                return last
    return len(tokens) - 1


def attributes_in(text: str) -> Iterator[tuple[str, Passage]]:
    for token, raw in _tokens(text):
        if not (given := token.attributes):
            continue
        names = set(_TEXT_ATTRIBUTES)
        purpose = given.get("name") or given.get("property") or ""
        if token.name == "meta" and purpose.endswith(("description", ":title")):
            names.add("content")
        if token.name == "input" and given.get("type") in ("submit", "button", "reset"):
            names.add("value")
        for match in _ATTRIBUTE.finditer(raw):
            if match[1].lower() in names:
                is_quoted = match[2][0] in "\"'"
                masked = Masked(list(_text_pieces(match[2][1:-1] if is_quoted else match[2])))
                write = partial(_attribute, masked, match[2][0] if is_quoted else '"')
                start, end = (token.start + at for at in match.span(2))
                yield match[1].lower(), Passage(start, end, masked.text, write, masked.plain)


def _attribute(masked: Masked, quote: str, text: str) -> str:
    entity = html.escape(quote)
    return quote + masked.restore(text, lambda part: _escape(part).replace(quote, entity)) + quote


def sentences_in(text: str) -> Iterator[tuple[str, Passage]]:
    """The runs of text and inline elements between the edges of blocks."""
    block = ""
    for is_inline, group in groupby(_tokens(text), lambda t: bool(_INLINE.fullmatch(t[0].name))):
        tokens = list(group)
        if not is_inline:
            block = tokens[-1][0].name
            continue
        pieces: list[Piece] = []
        for token, raw in tokens:
            if token.role == "text":
                pieces += _text_pieces(raw)
            else:
                shown = " " if token.name == "br" else html.unescape(re.sub("<[^<>]*>", "", raw))
                pieces.append(Piece(token.role, raw, shown, token.name))  # type: ignore[arg-type]
        starts = list(accumulate((len(p.raw) for p in pieces), initial=tokens[0][0].start))
        for first, last in _sentences(pieces):
            masked = Masked(pieces[first:last])
            write = partial(masked.restore, escape=_escape)
            yield (
                block or "text",
                Passage(starts[first], starts[last], masked.text, write, masked.plain),
            )


def _sentences(pieces: list[Piece]) -> Iterator[tuple[int, int]]:
    """Elements with no words around them, such as a menu's links, are sentences of their own."""
    closings, left = partners(pieces), [(0, len(pieces))]
    while left:
        index, end = left.pop()
        outer = []
        while index < end:
            after = closings.get(index, index) + 1
            outer.append((index, after))
            index = after
        if any(pieces[n].role == "text" and has_words(pieces[n].shown) for n, _ in outer):
            kept = [
                (a, b)
                for a, b in outer
                if b - a > 1 or pieces[a].shown.strip() or "{" in pieces[a].raw
            ]
            yield kept[0][0], kept[-1][1]
        else:
            left += [(first + 1, last - 1) for first, last in reversed(outer) if last - first > 2]


def _text_pieces(raw: str) -> Iterator[Piece]:
    for number, part in enumerate(re.split(f"({TEMPLATE_CODE})", raw)):
        if number % 2:
            yield Piece("lone", part, part)
            continue
        core = part.strip(" \t\r\n")
        for each in filter(None, part.partition(core) if core else [part]):
            yield Piece("text", each, html.unescape(re.sub(r"[ \t\r\n]+", " ", each)))


def _escape(text: str) -> str:
    return html.escape(text, quote=False).replace("\xa0", "&nbsp;")


def _finish(text: str, original: Original) -> str:
    language = original.languages.target.replace("_", "-")
    stated = r"""(?i)(<html\b[^<>]*?\slang\s*=\s*["']?)[\w-]+"""
    text = re.sub(stated, rf"\g<1>{language}", text, count=1)
    # Character references mean the same in whatever other charset the page declares.
    if re.search(r"""(?i)<meta\b[^<>]*charset\s*=\s*["']?+(?!utf)""", text):
        encoding = "ascii" if original.content.isascii() else original.file.encoding
        return text.encode(encoding, "xmlcharrefreplace").decode(encoding)
    return text


HTML = Prose([attributes_in, sentences_in], "<!-- {}\n-->", finish=_finish)
