"""Write the config's reference page and JSON schema from its typed definition."""

import inspect
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic.fields import FieldInfo

from mtadapt.config.corpora import Domain, Published
from mtadapt.config.experiment import Experiment
from mtadapt.config.parts import AlignedFiles, File, Named, Wheel
from mtadapt.config.section import Section

_INTRODUCTION = """\
# Configuration

<!-- Written by `make docs` from src/mtadapt/config. -->

`config.yaml` is the quick start. A file given with `--configfile` is a whole experiment if it
has `general.train` or `general.model`; otherwise it is laid over that, as `--config` is. For a
whole experiment on memories alone, write `general: {train: null}`. Give each experiment its own
`results` folder. Editors can complete and check keys with `workflow/config.schema.json`.

A corpus is one part or a list of parts. A part is a [file](#a-file), a [wheel](#a-wheel), a
[name](#a-name), or for a parallel corpus, [aligned files](#aligned-files). A monolingual corpus
takes its own side of a bilingual part.

```yaml
train:
  - {source: shop.en, target: shop.es.gz}
  - memory.tmx
  - opus: Europarl/v8
  - wheel: django==6.1.3
  - source: {path: manuals.zip, member: "*.en"}
    target: {path: manuals.zip, member: "*.es"}
```
"""


def reference_page() -> str:
    sections: dict[str, type[Section]] = {"Top level": Experiment, **dict(_subsections(Experiment))}
    sections |= {"Aligned files": AlignedFiles, "A file": File, "A wheel": Wheel, "A name": Named}
    sections["A published model"] = Published
    return "\n".join([_INTRODUCTION, *("\n".join(_table(*item)) for item in sections.items())])


def json_schema() -> str:
    schema = Experiment.model_json_schema()
    definitions = schema["$defs"]
    # Validators accept a bare path or name, and a single part for a list of one.
    for name in ("File", "Published"):
        definitions[name] = {"anyOf": [{"type": "string"}, definitions[name]]}
    return json.dumps(json.loads(json.dumps(schema), object_hook=_allow_one), indent=2) + "\n"


def _subsections(section: type[Section], prefix: str = "") -> Iterator[tuple[str, type[Section]]]:
    for name, field in section.model_fields.items():
        if name == "domains":
            yield "`domains.<name>`", Domain
        elif isinstance(field.annotation, type) and issubclass(field.annotation, Section):
            yield f"`{prefix}{name}`", field.annotation
            yield from _subsections(field.annotation, f"{prefix}{name}.")


def _allow_one(node: dict[str, Any]) -> dict[str, Any]:
    return {"anyOf": [node["items"], node]} if node.get("type") == "array" else node


def _table(title: str, section: type[Section]) -> Iterator[str]:
    yield f"## {title}\n\n{inspect.getdoc(section)}\n"
    yield "| Key | Default | Meaning |\n|---|---|---|"
    for name, field in section.model_fields.items():
        if field.description:
            yield f"| `{name}` | {_default(field)} | {' '.join(field.description.split())} |"
    yield ""


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    return (
        "none" if field.default in (None, {}) else f"`{json.dumps(field.default).strip(chr(34))}`"
    )


if __name__ == "__main__":
    page, schema_file = map(Path, sys.argv[1:])
    page.write_text(reference_page(), encoding="utf-8")
    schema_file.write_text(json_schema(), encoding="utf-8")
