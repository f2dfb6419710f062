"""The `.resx` and `.resw` files of .NET."""

import html
import re
from functools import partial

from mtadapt.formats.document import Original
from mtadapt.formats.splicing import Decoded, Passage, space_before
from mtadapt.formats.strings.keyed import Keyed
from mtadapt.formats.strings.tree import Node
from mtadapt.formats.xml_file import decode_xml, parse_xml

# A form's designer keeps names and types in the same file.
_NOT_TEXT = re.compile(r">>|.*\.(?:Name|Image(?:Key|Location)|Mask|Format|DataPropertyName)$")


def _parse(file: Decoded, _: Original) -> Node:
    element, extents = parse_xml(file)
    root = Node("", 0, len(file.text), tail=space_before(file.text, extents[element].inner_end))
    root.is_empty = not len(element)
    for data in element.iterchildren("data"):
        node = Node(data.get("name", ""), extents[data].start, extents[data].end)
        value, comment = data.find("value"), data.findtext("comment", "")
        is_string = data.get("type", "System.String").startswith("System.String")
        is_kept = "{Locked}" in comment or data.get("mimetype") or _NOT_TEXT.match(node.key)
        node.is_wanted = is_string and not is_kept
        node.is_empty = not "".join(data.itertext()).replace(comment, "", 1).strip()
        if node.is_wanted and value is not None:
            write = partial(html.escape, quote=False)
            start, end = extents[value].inner_start, extents[value].inner_end
            node.passage = Passage(start, end, "".join(value.itertext()), write)
        if limit := re.search(r"\{MaxLength=(\d+)\}", comment):
            node.limit = int(limit[1])
        root.children.append(node)
    return root


RESX = Keyed(_parse, "<!-- {} -->", decode_xml)
