"""From the corpora that the config names to the files that hold them."""

import os
import re
from pathlib import Path
from typing import cast

from mtadapt.base.errors import InputError
from mtadapt.base.files import digest
from mtadapt.config.experiment import Experiment
from mtadapt.config.parts import File, Named, Part, Wheel, files_of
from mtadapt.corpus.download import download_name
from mtadapt.formats.review_lists import review_list_of
from mtadapt.pipeline.paths import Paths

MONOLINGUAL = ("sample", "source", "target", "text")
PARALLEL = ("train", "dev", "test", "memory", "corpus")


class Sources:
    """A corpus is known by its `section`, such as `general` or a domain, and its `name` there."""

    def __init__(self, experiment: Experiment, paths: Paths) -> None:
        self.experiment, self.paths = experiment, paths
        self.sections = {
            "general": experiment.general,
            "pool": experiment.pool,
            **experiment.domains,
        }
        files = [
            file
            for section, settings in self.sections.items()
            for name, _ in settings
            for file in self._files(section, name)
        ]
        # By the name of its download.
        self.remote = {Path(path).name: file for file in files if (path := self._download_of(file))}

    def parts(self, section: str, name: str) -> list[Part]:
        parts = getattr(self.sections[section], name)
        return parts if isinstance(parts, list) else []

    def fetched(self, section: str, *names: str) -> list[str]:
        """Where corpora are gathered. Those for which the config lists no text are left out."""
        return [
            self.paths.file(f"{section}/fetched/{name}{side}.txt")
            for name in names
            for side in ([""] if name in MONOLINGUAL else [".source", ".target"])
            if self.parts(section, name)
        ]

    def origins(self, section: str, *names: str) -> dict[str, list[str] | int | None]:
        """Each set's fetched files, or else the number of lines to cut for it."""
        settings = self.sections[section]
        return {name: self.fetched(section, name) or getattr(settings, name) for name in names}

    def is_tokenised(self, section: str, name: str) -> bool:
        return any(isinstance(f, File) and f.detokenise for f in self._files(section, name))

    def locations(self, section: str, name: str) -> list[str]:
        """Where each of a corpus's files lies, in the config's order."""
        key = f"domains.{section}" if section in self.experiment.domains else section
        return [
            self._download_of(file) or self.local_file(cast(File, file).name, f"{key}.{name}")
            for file in self._files(section, name)
        ]

    def downloads(self, section: str, name: str) -> list[str]:
        found = zip(self._files(section, name), self.locations(section, name), strict=True)
        return [path for file, path in found if self._download_of(file)]

    def digests(self, section: str, name: str) -> list[str]:
        """Of the user's own files. Dates would miss one that was replaced by an older one."""
        downloads = self.downloads(section, name)
        own = [path for path in self.locations(section, name) if path not in downloads]
        # Confirming a translation may change only its file's review list.
        review_lists = filter(Path.exists, map(review_list_of, map(Path, own)))
        return digests(*own, *map(str, review_lists))

    def in_data(self, name: str) -> str:
        return os.path.normpath(Path(self.experiment.data).expanduser() / Path(name).expanduser())

    def local_file(self, name: str, key: str) -> str:
        # Checked here, not with the config, so that only the domains being built need their files.
        if not Path(path := self.in_data(name)).is_file():
            raise InputError(f"The file {path}, which the config names at `{key}`, does not exist.")
        return path

    def _files(self, section: str, name: str) -> list[File | Wheel | Named]:
        return [file for part in self.parts(section, name) for file in files_of(part)]

    def _download_of(self, file: File | Wheel | Named) -> str | None:
        match file:
            case Wheel():
                return self.paths.file(f"downloads/{file.wheel}.whl")
            case Named():
                return self.paths.file(f"downloads/{self._stem(file)}.zip")
            case File(url=str(url), sha256=str(sha256)):
                return self.paths.file(f"downloads/{download_name(url, sha256)}")
        return None

    def _stem(self, named: Named) -> str:
        return "-".join([re.sub(r"[^\w.+]", "-", str(named)), *self.experiment.languages.codes])


def digests(*paths: str | None) -> list[str]:
    return [digest(Path(path)) for path in paths if path]
