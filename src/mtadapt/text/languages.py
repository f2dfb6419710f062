"""Language codes, such as `es`, `pt_BR` and `zh-Hant`."""

import re


def parts_of(code: str) -> list[str]:
    return re.split("[-_]", code.strip().lower())


def base_of(code: str) -> str:
    """The language alone, without its region or script."""
    return parts_of(code)[0]
