"""The parts of a line that are not prose, and that a translation must carry over.

Each pattern scans a run of characters only from its start, so time is linear in a line's length.
"""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

import regex

from mtadapt.text.figures import FIGURE
from mtadapt.text.keys import SHORTCUT


class Kind(StrEnum):
    """Each value is the private character that holds such a span's place in a `Marked` text."""

    PLACEHOLDER = "\ue000"
    TAG = "\ue001"
    BREAK = "\ue002"  # Markup at which a sentence ends.
    SYMBOL = "\ue003"
    CODE = "\ue004"  # Inline code, addresses, paths and options.
    NAME = "\ue005"  # Also product codes and identifiers.
    FIGURE = "\ue006"
    TERM = "\ue007"  # Of a glossary.
    SELECTOR = "\ue008"  # A plural or a select, with all its branches.


class Found(NamedTuple):
    start: int
    end: int
    kind: Kind
    output: str | None = None  # What the translation has in its place, if not the same text.


_START = r"(?<![\p{Latin}\d_])"
_END = r"(?![\p{Latin}\d_])"
_NAME = r"[A-Za-z_][A-Za-z0-9_]*+"
_PATH_PART = r"[\p{Latin}\d_*~@+-]++(?:\.[\p{Latin}\d_*-]++)*+"
_EXTENSION = rf"\.[A-Za-z][A-Za-z0-9_]*+{_END}"
_BLOCKS = "br|hr|p|div|li|[oud]l|d[td]|t[rdh]|table|h[1-6]|title|option|blockquote|section"

TAG = r"""</?(?:[A-Za-z_](?:"[^"<]*+"|[^<>])*+|\d++/?)>"""

_PRINTF = r"""%(?:\([^()\s%]++\)|<\w++>|\d++\$)?[-+\#0_^]*+(?:\d++|\*(?:\d++\$)?)?
    (?:\.(?:\d++|\*(?:\d++\$)?))?(?:hh|ll|I64|I32|[hlLqjzt])?[A-Za-z@]"""
_PLACEHOLDER = rf"""
    %% | %\#@\w++@ | %[A-Za-z_][A-Za-z0-9_.]++%{_END} | %L?\d{{1,2}}(?![\d$]|[.l]*+[\ddsfiuxX@])
    | (?<!\d){_PRINTF} | {_PRINTF}(?![a-z])           # Not in 50%off.
    | \{{\{{\{{?[^{{}}]*+\}}\}}\}}?
    | [$%\#@]?\{{(?:[^{{}}\n]|\{{\w*+\}})*+\}}        # Python, .NET, ICU, Fluent, Ruby, Jinja.
    | \[\[[^\[\]\n]++\]\] | {_START}__(?![A-Z][a-z]++__)[A-Za-z0-9]++(?:_[A-Za-z0-9]++)*+__
    | \[(?=[A-Za-z]*+[_\d]|[A-Z]{{2,}}+\]){_NAME}\](?![(\[]) | \[\^\w++\]
    | \$t?\([^()\n]++\) | \${_NAME}(?:\${_END})?
    | (?<![\w:/]):{_NAME}
    | <[%?!][^<>]*+>
    | (?!(?<=\p{{L}})&(?:apos|rsquo|\#0?39|\#x27|\#8217);\p{{L}})
      &(?:[A-Za-z][A-Za-z0-9]*+|\#x?[0-9A-Fa-f]++);"""
_TAG = rf"""{TAG}
    | \[(?:/[a-z]++|[biu]|(?:url|color|size|font|quote)(?:=[^\[\]]*+)?)\](?!\()
    | !?\[(?=[^\[\]]++\][(\[])                        # A Markdown link's two ends.
    | \](?:\((?:[^()]|\([^()]*+\))*+\)|\[[^\[\]]*+\])
    | \*\*++ | ~~++ | \x1b\[[\d;]*+m"""
_BREAK = rf"(?i:</?(?:{_BLOCKS})(?=[\s/>])[^<>]*+>) | (?:\\[nrt])++"

_CODE = rf"""
    (?<!`)(?<ticks>`++)[^`]++\g<ticks>(?![A-Za-z0-9]) | `[^`'\s]++' | ```++\w*+
    | \\(?![nrt])[A-Za-z]\w*+ | (?<=[\[(])[A-Za-z](?:[,/][A-Za-z?])++{_END}  # \alpha, [y/N].
    | <(?<element>code|kbd|pre|samp|script|style|tt)\b[^<>]*+>
      (?:(?!</?\g<element>\b)[\s\S])*+</\g<element>>
    | {_START}(?:[a-z]{{2,10}}://|www\.|mailto:)
      (?:[!#-'*-;=?-Z\\^-~\p{{Latin}}]|\([!-'*-~]*+\))*[\p{{Latin}}\d/=\#}}]
    | (?<=\$\{{?[A-Z_]++\}}?|%[A-Z_]++%)(?:[/\\]\.?{_PATH_PART})++
    | (?<![A-Za-z0-9_.+-])[A-Za-z0-9_.+-]++@[A-Za-z0-9-]++(?:\.[A-Za-z0-9-]++)++
    | (?<![\p{{Latin}}\d_./\\*~@+-])(?:
        (?:(?:~|\.\.?)?/|[A-Za-z]:[\\/]|\\\\)\.?{_PATH_PART}
        (?:(?:\ [A-Z(][\w()]*+){{0,2}}\\\.?{_PATH_PART}|/\.?{_PATH_PART})*+[\\/]?
        | (?:\.?{_PATH_PART}/)++{_PATH_PART}(?<=\.[A-Za-z]\w*)
        | [a-z][a-z0-9_.-]*+(?:/[a-z0-9_-]++){{2,}}+/?
        | --?[A-Za-z][A-Za-z0-9_-]*+(?:=[^\s<>{{}}%]*[\w/])?
      )"""
_LITERAL = rf"""
    (?<![\p{{Latin}}\d_.-])(?:
        (?!\p{{L}}{{1,2}}(?:\.\p{{L}}{{1,2}})++{_END}(?<!\w\w\.\p{{Ll}}\p{{Ll}}|\w\w\.[ch]))  # e.g.
        (?:\*|[\p{{Latin}}\d_-]*+)(?:\.\d++)*+(?:{_EXTENSION})++(?:\(\))?   # A file or a domain.
        | \p{{Latin}}*+(?:&[A-Za-z](?:acute|grave|uml|circ|tilde|cedil|ring|slash|zlig);
          \p{{Latin}}*+)++
        | {SHORTCUT.pattern}
        | [OD]['’][A-Z][a-z]++ | [A-Z]{{1,2}}&[A-Z]s?{_END} | [A-Za-z](?:\+\+|\#){_END}
    )
    | {_START}(?:
        {_NAME}(?:\(\)|(?:(?:=|::)[A-Za-z0-9_]++)++) | [@\#]{_NAME}
        | (?:[A-Za-z0-9]++_++)++[A-Za-z0-9]++ | _++[a-z]\w*+(?<!_)(?![^_]*+(?<=\S)_{_END})
        | (?=[A-Za-z]++\d|[A-Z]++-\d|\d++-?[A-Z]++-?\d)[A-Za-z0-9]++(?:[-./][A-Z0-9]++{_END})*+
        | [A-Za-z]*[a-z][A-Z][A-Za-z]*+
    )
    | (?<=%[\d.$]{{0,6}}[a-z]{{1,3}})[a-z]++          # What is glued to a directive, as in %dms.
"""
# A lone & is a word, and not a symbol.
SYMBOL = r"[\p{S}\p{No}\p{Co}%‰\#*_\\@{}§¶•]"
_SYMBOL = rf"(?={SYMBOL}|\d\ufe0f)\X | &(?=[^\s\#]) | (?<=\S)&(?!\#)"

# What a program reads: placeholders and tags.
SYNTAX = regex.compile(rf"(?=[%{{$\#@\[\]_:<&!*~\x1b])(?:{_TAG} | {_PLACEHOLDER})", regex.VERBOSE)

_PATTERNS = {
    "code": (Kind.CODE, _CODE),
    "break": (Kind.BREAK, _BREAK),
    "tag": (Kind.TAG, _TAG),
    "placeholder": (Kind.PLACEHOLDER, _PLACEHOLDER),
    "apostrophe": (None, r"&(?:apos|rsquo|\#\w++);"),
    "name": (Kind.NAME, _LITERAL),
    "figure": (Kind.FIGURE, FIGURE),
    "symbol": (Kind.SYMBOL, _SYMBOL),
}
_PLAIN_WORDS = r"(?<![^ ])(?:[A-Z]?[a-z]++,?\ )++(*SKIP)(*FAIL)"  # Only to save time.
_NAMED = [f"(?<{name}>{pattern})" for name, (_, pattern) in _PATTERNS.items()]
_SPAN = regex.compile("|".join([_PLAIN_WORDS, *_NAMED]), regex.VERBOSE)
# Most lines are only words and punctuation, which this finds far sooner.
_MAY_HAVE_SPAN = re.compile(r"[^\w ,.:;!?'\"’“”¿¡()-]|[\d_²³¹¼-¾⁰-↋①-⓿]|[.:(]\S|\B-\S|[a-z][A-Z]")


@lru_cache(maxsize=64)  # Those who mark a line and those who check it ask in turn.
def find_spans(line: str) -> tuple[Found, ...]:
    """In order, and without overlaps."""
    if not _MAY_HAVE_SPAN.search(line):
        return ()
    matches = ((match, _PATTERNS[str(match.lastgroup)][0]) for match in _SPAN.finditer(line))
    return tuple(Found(*match.span(), kind) for match, kind in matches if kind)
