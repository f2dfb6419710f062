"""Run one library function as a job: typed arguments, a log, and errors of one sentence."""

import logging
import pkgutil
import sys
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import validate_call

from mtadapt.errors import InputError


def run_stage(function: str, arguments: Mapping[str, Any], log_file: Path, label: str) -> None:
    """Call `function`, given as `module:name` within mtadapt, with plain strings and mappings."""
    to_terminal, to_file = logging.StreamHandler(), logging.FileHandler(log_file, "w", "utf-8")
    to_terminal.setFormatter(logging.Formatter(f"[{label}] %(message)s"))
    to_file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    log = logging.getLogger("mtadapt")
    log.setLevel(logging.INFO)
    log.handlers = [to_terminal, to_file]
    log.propagate = False
    try:
        validate_call(pkgutil.resolve_name(f"mtadapt.{function}"))(**arguments)
    except InputError as error:
        log.error("%s", error)
        sys.exit(1)
    except Exception:
        log.error("%s", traceback.format_exc())
        sys.exit(1)
    log.handlers = [to_file]
    log.info("Finished")
