"""Where the package and its workflow are installed. The Snakefile of a working folder asks here."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries the checkout's Snakefile, workflow and profiles in `bundled`.
PIPELINE = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent.parent
