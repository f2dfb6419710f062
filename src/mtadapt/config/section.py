"""What all sections of the config share: no unknown keys, and errors of one sentence."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from mtadapt.base.errors import InputError


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)
    # Keys of earlier releases, and what happens now.
    removed_keys: ClassVar[Mapping[str, str]] = {}

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Validate `values`, or raise an InputError that names the first key at fault."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise InputError(_describe(error.errors()[0])) from None

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        if values is None:  # A section whose keys are all commented out.
            return {}
        for key in values if isinstance(values, Mapping) else ():
            if now := cls.removed_keys.get(key):
                raise ValueError(f"delete the key `{key}`, which no longer exists; {now}")
            if key not in cls.model_fields:
                close = get_close_matches(str(key), cls.model_fields, n=1)
                known = ", ".join(cls.model_fields)
                hint = f"did you mean `{close[0]}`?" if close else f"the keys there are {known}."
                raise PydanticCustomError("unknown_key", "{hint}", {"key": key, "hint": hint})
        return values


def _describe(error: ErrorDetails) -> str:
    # Pydantic's locations include the tags of unions and "[key]", which users never wrote.
    path = [str(step) for step in error["loc"] if not str(step).startswith("[")]
    if error["type"] == "unknown_key":
        key = ".".join([*path, str(error["ctx"]["key"])])
        return f"The config has an unknown key `{key}`; {error['msg']}"
    key = ".".join(path)
    if error["type"] == "missing":
        return f"The config needs the key `{key}`."
    reason = error["msg"].removeprefix("Value error, ")
    place = f" at `{key}`" if key else ""
    return f"The config is wrong{place}: {reason[0].lower()}{reason[1:]}."
