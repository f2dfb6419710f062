"""How everything that is not prose is written. All patterns are for `regex.VERBOSE`.

Each scans a run of characters only from its start, so time is linear in a line's length.
"""

from mtadapt.text.keys import SHORTCUT

_START = r"(?<![\p{Latin}\d_])"
_END = r"(?![\p{Latin}\d_])"
_ID = r"[A-Za-z_][A-Za-z0-9_]*+"

APOSTROPHE_ENTITY = r"&(?:apos|rsquo|\#0?39|\#x27|\#8217);"

_PRINTF = r"""%
    (?:\([^()\s%]++\)|<\w++>|\d++\$)?                     # Which argument: (name), <name> or 1$
    (?:[-+\#0_^]|'(?=[\d.l]*+[diuf]\b))*+                 # Flags
    (?:\d++|\*(?:\d++\$)?)?                               # Width
    (?:\.(?:\d++|\*(?:\d++\$)?|(?=[lL]?[dsfeg]\b)))?      # Precision
    (?:hh|ll|I64|I32|[hlLqjzt]|Z(?=[diuxX]))? [A-Za-z@]"""

PLACEHOLDER = rf"""
    %% | %\#@\w++@ | %[A-Za-z_][A-Za-z0-9_.]++%{_END}     # %%, %#@items@, %NAME%
    | %L\d\d? | %(?!0\*)\d\d?+                            # %L1 and %1, but not %1$s, %2o or %0*d
      (?![\d$@A-Za-z]|\.[\d*]|\.[lL]?[dsfeg]\b)
    | (?<!\d){_PRINTF} | {_PRINTF}(?![a-z])               # %s, but not in 50%off
    | (?<![\d}}]\s?)%\ [\d.]*+[dif](?![\w'’])             # % d, but not in 5 % d'eux
    | '[{{}}]'                                            # A brace as ICU quotes it
    | \{{\{{\{{?[^{{}}]*+\}}\}}\}}?                       # {{{{ name }}}}
    | [$%\#@]?\{{(?:[^{{}}\n]|\{{\w*+\}})*+\}}            # {{0}}, ${{name}}, {{x:{{width}}}}
    | \[\[[^\[\]\n]++\]\] | \*\|[A-Z_:]++\|\*             # [[name]], *|NAME|*
    | {_START}__(?![A-Z][a-z]++__)[A-Za-z0-9]++(?:_[A-Za-z0-9]++)*+__   # __site__, but not __Bold__
    | \[(?=[A-Za-z]*+[_\d]|[A-Z]{{2,}}+\]){_ID}\](?![(\[])  # [store_name], [X4X], [FILE]
    | \[\^\w++\]                                          # A footnote, [^1]
    | (?:\$t?|\\)\([^()\n]++\)                            # $(command), $t(key), \(name)
    | \${_ID}(?:\${_END})? | (?<!\S)\$[@?*\#!](?!\w)      # $user, $NAME$, $@
    | (?<![\w:/]):{_ID}                                   # :name
    | <[%?!][^<>]*+>                                      # <%= name %>, <!-- a comment -->
    | (?!(?<=\p{{L}}){APOSTROPHE_ENTITY}\p{{L}})          # &amp;, but not in don&#39;t
      &(?:[A-Za-z][A-Za-z0-9]*+|\#x?[0-9A-Fa-f]++);"""

TAG = r"""
    </?(?:[A-Za-z_](?:"[^"<]*+"|[^<>])*+|\d++/?)>         # <a href="…">, </b>, <0>
    | \[(?:/[a-z]++|[biu]|(?:url|color|size|font|quote)(?:=[^\[\]]*+)?)\](?!\()   # [b], [url=…]
    | !?\[(?=[^\[\]]++\][(\[])                            # The start of a Markdown link
    | \](?:\((?:[^()]|\([^()]*+\))*+\)|\[[^\[\]]*+\])     # Its end: ](target) or ][label]
    | \*\*++ | ~~++ | \x1b\[[\d;]*+m                      # Bold, struck out, a terminal's colour
"""

_BLOCKS = "br|hr|p|div|li|[oud]l|d[td]|t[rdh]|table|h[1-6]|title|option|blockquote|section"
BREAK = rf"(?i:</?(?:{_BLOCKS})(?=[\s/>])[^<>]*+>) | (?:\\[nrt])++"

_PATH_PART = r"[\p{Latin}\d_*~@+-]++(?:\.[\p{Latin}\d_*-]++)*+"
_PATH_OR_OPTION = rf"""(?<![\p{{Latin}}\d_./\\*~@+-])(?:
    (?:(?:~|\.\.?)?/|[A-Za-z]:[\\/]|\\\\)\.?{_PATH_PART}  # From a root: /var/log, C:\Program Files\
      (?:(?:\ [A-Z(][\w()]*+){{0,2}}\\\.?{_PATH_PART}|/\.?{_PATH_PART})*+[\\/]?
    | (?:\.?{_PATH_PART}/)++{_PATH_PART}(?<=\.[A-Za-z]\w*)  # To a file: docs/returns.md
    | [a-z][a-z0-9_.-]*+/(?:[a-z0-9_-]++/)++[a-z0-9_-]*+  # app/etc/local, refs/tags/; not and/or
    | --?[A-Za-z][A-Za-z0-9_-]*+                          # -v, --level=high, --color[=WHEN]
      (?:=[^\s<>{{}}%]*[\w/]|\[=[\w-]++\])?
    )"""

CODE = rf"""
    (?<!`)(?<ticks>`++)[^`]++\g<ticks>(?![A-Za-z0-9])     # `inline code`
    | `[^`'\s]++' | ```++\w*+                             # `name' as GNU quotes it, ```python
    | \\(?![nrt])[A-Za-z]\w*+                             # \alpha
    | (?<=[\[(])[A-Za-z](?:[,/][A-Za-z?])++{_END}         # [y/N]
    | (?<=\[)[a-z-]++(?:\|[a-z-]++)++(?=\](?![(\[]))      # [on|off]
    | <(?<element>code|kbd|pre|samp|script|style|tt)\b[^<>]*+>   # <code>, with all inside it
      (?:(?!</?\g<element>\b)[\s\S])*+</\g<element>>
    | {_START}(?:[a-z]{{2,10}}://|www\.|mailto:)          # A URL, without the full stop after it
      (?:[!#-'*-;=?-Z\\^-~\p{{Latin}}]|\([!-'*-~]*+\))*[\p{{Latin}}\d/=\#}}]
    | (?=[/\\])(?<=\$\{{?[A-Z_]++\}}?|%[A-Z_]++%)         # The rest of $HOME/bin
      (?:[/\\]\.?{_PATH_PART})++
    | (?<![A-Za-z0-9_.+-])[A-Za-z0-9_.+-]++@[A-Za-z0-9-]++(?:\.[A-Za-z0-9-]++)++   # me@example.org
    | {_PATH_OR_OPTION}"""

# The start of a synopsis, such as `git stash show [<options>]` or `Usage: shop [FILE]...`.
COMMAND = r"""(?<=(?m:^)\ {0,8}|(?i:usage|or):\ {1,3})
    [a-z][a-z0-9-]*+(?:\ [a-z][a-z0-9-]*+){0,2}+
    (?=(?:\ --[a-z-]++)?\ \[(?:[-<]|[A-Z]++\]\.\.\.))"""

# Such as e.g. and Ph.D., but not main.c or go.to.
_ABBREVIATION = rf"\p{{L}}{{1,2}}(?:\.\p{{L}}{{1,2}})++{_END}(?<!\w\w\.\p{{Ll}}\p{{Ll}}|\w\w\.[ch])"
_EXTENSION = rf"\.[A-Za-z][A-Za-z0-9_]*+{_END}"
_DATE_FIELD = "(?i:yy(?:yy)?|m{2,4}|dd|hh|ss)"

NAME = rf"""
    (?<![\p{{Latin}}\d_.-])(?:
        (?!{_ABBREVIATION})                               # settings.py, *.txt, example.com
          (?:\*|[\p{{Latin}}\d_-]*+)(?:\.\d++)*+(?:{_EXTENSION})++(?:\(\))?
        | \p{{Latin}}*+                                   # Caf&eacute;
          (?:&[A-Za-z](?:acute|grave|uml|circ|tilde|cedil|ring|slash|zlig);\p{{Latin}}*+)++
        | {SHORTCUT.pattern}                              # Ctrl+S
        | v?\d++(?:\.\d++)++-(?:alpha|beta|rc|dev)(?:\.?\d++)?{_END}   # 2.1-beta.3
        | {_DATE_FIELD}(?:[-/:]{_DATE_FIELD})++{_END}     # dd/MM/yyyy
        | [OD]['’][A-Z][a-z]++ | [A-Z]{{1,2}}&[A-Z]s?{_END}  # O'Brien, AT&T
        | [A-Za-z](?:\+\+|\#){_END}                       # C++
        | [A-Z]{{1,3}}(?:/[A-Z]{{1,3}}{_END}){{2,5}}          # S/M/XL, but not I/O
    )
    | {_START}(?:
        {_ID}(?:\(\)|(?:(?:=|::)[A-Za-z0-9_]++)++)        # open(), DEBUG=true, std::map
        | [@\#]{_ID} | (?:[A-Za-z0-9]++_++)++[A-Za-z0-9]++   # @alice, user_id
        | _++[a-z]\w*+(?<!_)(?![^_]*+(?<=\S)_++{_END})    # _private, but not _in italics_
        | (?=[A-Za-z]++\d|[A-Z]++-\d|\d++-?[A-Z]++-?\d)   # A4, XJ-900
          [A-Za-z0-9]++(?:[-./][A-Z0-9]++{_END})*+
        | [A-Za-z]*[a-z][A-Z][A-Za-z]*+                   # PayPal
    )
    | (?<=%[\d.$]{{0,6}}[A-Za-z]{{1,3}})[a-z]++           # What is glued to a directive: %dms
"""

SYMBOL_CHARACTER = r"[\p{S}\p{No}\p{Co}%‰\#*_\\@{}§¶•]"
SYMBOL = rf"""
    \\"                                                   # An escaped quote
    | (?!(?<=\b[Nn])°)                                    # n° is a word
      (?={SYMBOL_CHARACTER}|\d\ufe0f)\X                   # With all that joins it, as in an emoji
    | &(?=[^\s\#]) | (?<=\S)&(?!\#)                       # Between spaces, & is a word
"""
