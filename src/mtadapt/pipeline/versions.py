"""A version for the installed code, which changes whenever the code does."""

import re
from collections.abc import Container
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, distributions, version

from xxhash import xxh3_64

from mtadapt.project import PACKAGE


def code_version(without: Container[str]) -> str:
    """Of mtadapt's packages but those that it is `without`, and of the libraries that it needs."""
    state = xxh3_64(_library_versions().encode())
    for path in sorted(PACKAGE.glob("*/**/*")):
        package = path.relative_to(PACKAGE).parts[0]
        is_source = path.is_file() and "__pycache__" not in path.parts
        if is_source and package != "bundled" and package not in without:
            state.update(path.read_bytes())
    return state.hexdigest()


@cache
def _library_versions() -> str:
    versions = []
    # A job's conda environment has only a link to mtadapt. No job needs the version, though.
    for installed in distributions(name="mtadapt"):
        for requirement in installed.requires or []:
            if "dev" not in requirement.partition("extra ==")[2]:
                with suppress(PackageNotFoundError):
                    versions.append(version(re.split(r"[^\w.-]", requirement)[0]))
    return " ".join(versions)
