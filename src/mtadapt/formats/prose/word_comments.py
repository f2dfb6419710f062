"""Adding comments to a Word document."""

from lxml import etree

from mtadapt.formats.markup import Element
from mtadapt.formats.zipped import Package, as_part

_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{_NAMESPACE}}}"
_TYPES = "[Content_Types].xml"
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/comments"
_NO_LINKS = b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'


class Comments:
    PART = "word/comments.xml"

    def __init__(self, package: Package) -> None:
        self.package = package
        self.root = etree.Element(f"{W}comments", nsmap={"w": _NAMESPACE})
        if self.PART in package.parts:
            self.root = package.tree(self.PART).getroot()
        numbers = (comment.get(f"{W}id", "") for comment in self.root.iter(f"{W}comment"))
        self.first = self.next = max(map(int, filter(str.isdecimal, numbers)), default=-1) + 1

    def add(self, paragraph: Element, text: str) -> None:
        number = {f"{W}id": str(self.next)}
        self.next += 1
        element = etree.SubElement(self.root, f"{W}comment", number | {f"{W}author": "mtadapt"})
        for name in ("p", "r", "t"):
            element = etree.SubElement(element, W + name)
        element.text = text
        start = etree.Element(f"{W}commentRangeStart", number)
        paragraph.insert(len(paragraph.findall(f"{W}pPr")), start)
        etree.SubElement(paragraph, f"{W}commentRangeEnd", number)
        etree.SubElement(etree.SubElement(paragraph, f"{W}r"), f"{W}commentReference", number)

    def parts(self) -> dict[str, bytes]:
        """What changes in the package, besides the paragraphs."""
        if self.next == self.first:
            return {}
        roots = {self.PART: self.root}
        if self.PART not in self.package.parts:
            main = next(part for part in self.package.parts if part.startswith("word/document"))
            links = main.replace("word/", "word/_rels/") + ".rels"
            self.package.parts.setdefault(links, _NO_LINKS)
            kind = {"PartName": f"/{self.PART}", "ContentType": _TYPE}
            link = {"Id": "mtadapt", "Type": _RELATION, "Target": "comments.xml"}
            roots[_TYPES] = self._with_child(_TYPES, "Override", kind)
            roots[links] = self._with_child(links, "Relationship", link)
        return {part: as_part(root) for part, root in roots.items()}

    def _with_child(self, part: str, name: str, attributes: dict[str, str]) -> Element:
        root = self.package.tree(part).getroot()
        etree.SubElement(root, etree.QName(etree.QName(root).namespace, name), attributes)
        return root
