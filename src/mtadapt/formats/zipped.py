"""Formats that are a zip of parts, such as Word's and Excel's."""

import io
import zipfile
from collections.abc import Mapping
from typing import Any

from lxml import etree

from mtadapt.base.errors import InputError
from mtadapt.formats.markup import whole_document
from mtadapt.formats.streams import check_unpacked_size, reading


class Package:
    def __init__(self, content: bytes, name: object) -> None:
        self.content, self.name = content, name
        with reading(name), zipfile.ZipFile(io.BytesIO(content)) as archive:
            self.members = archive.infolist()
            check_unpacked_size(sum(each.file_size for each in self.members), len(content), name)
            self.parts = {each.filename: archive.read(each) for each in self.members}

    def tree(self, part: str) -> Any:
        if part not in self.parts:
            raise InputError(f"{self.name} is damaged or of another kind: it has no {part}.")
        return whole_document(self.parts[part], f"{part} in {self.name}")

    def with_parts(self, changes: Mapping[str, bytes]) -> bytes:
        """The other parts stay byte for byte, and in their order."""
        if not changes:
            return self.content
        content, members = io.BytesIO(), {each.filename: each for each in self.members}
        with zipfile.ZipFile(content, "w") as archive:
            for name, part in {**self.parts, **changes}.items():
                archive.writestr(members.get(name, name), part, zipfile.ZIP_DEFLATED)
        return content.getvalue()


def as_part(tree: Any) -> bytes:
    part: bytes = etree.tostring(tree, encoding="UTF-8", xml_declaration=True, standalone=True)
    return part
