"""Where things lie in an experiment's results. Any argument may be a Snakemake wildcard."""

import os
from dataclasses import dataclass

GENERAL = "general"  # The owner of what all domains share. Any other owner is a domain.
SIDES = ("source", "target")


@dataclass(frozen=True)
class Paths:
    root: str

    def file(self, name: str) -> str:
        return os.path.normpath(f"{self.root}/{name}")

    def log(self, name: str) -> str:
        return self.file(f"logs/{name}.log")

    def bitext(self, folder: str) -> list[str]:
        """The two sides of a set. The target side of a scored set is its reference."""
        target = "reference" if folder.endswith(("/dev", "/test")) else "target"
        return [self.file(f"{folder}/source.txt"), self.file(f"{folder}/{target}.txt")]

    def scored(self, *owners: str) -> list[str]:
        """Both sides of the owners' dev and test sets."""
        folders = [f"{owner}/{split}" for owner in owners for split in ("dev", "test")]
        return [path for folder in folders for path in self.bitext(folder)]

    def model(self, owner: str, name: str) -> str:
        return self.file(f"{owner}/models/{name}")

    def curve(self, owner: str, name: str) -> str:
        return self.file(f"{owner}/curves/{name}.tsv")

    def selected(self, domain: str, side: str) -> str:
        """The text of one language that the rounds of adaptation translate."""
        return self.file(f"{domain}/selected/{side}.txt")

    def source(self, owner: str, split: str) -> str:
        """The text to translate. A domain's set called `general` is the general test set."""
        folder = f"{GENERAL}/test" if split == GENERAL else f"{owner}/{split}"
        return self.file(f"{folder}/source.txt")

    def translation(self, owner: str, split: str, system: str) -> str:
        return self.file(f"{owner}/{split}/{system}.txt")

    def details(self, owner: str, split: str, system: str) -> str:
        return self.file(f"{owner}/details/{split}/{system}.jsonl")
