"""Public corpora by name. Each is stored as a zip archive of a `source` and a `target`."""

import shutil
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from sacrebleu.dataset import DATASETS

from mtadapt.base.errors import InputError
from mtadapt.config.corpora import Languages
from mtadapt.config.parts import Named
from mtadapt.corpus.download import download_url
from mtadapt.text.languages import base_of

OPUS = "https://object.pouta.csc.fi"


def download_named(corpus: Named, languages: Languages, file: Path) -> None:
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        if corpus.opus:
            _add_opus(corpus.opus, languages, archive, file.with_suffix(".opus"))
        else:
            _add_test_set(str(corpus.sacrebleu), languages, archive)


def _add_opus(name: str, languages: Languages, archive: ZipFile, scratch: Path) -> None:
    codes = [code.replace("-", "_") for code in languages.codes]
    pair = "-".join(sorted(codes))
    download_url(f"{OPUS}/OPUS-{name}/moses/{pair}.txt.zip", None, scratch)
    try:
        with ZipFile(scratch) as published:
            for side, code in zip(("source", "target"), codes, strict=True):
                (member,) = (m for m in published.namelist() if m.endswith(f".{pair}.{code}"))
                with (
                    published.open(member) as text,
                    archive.open(side, "w", force_zip64=True) as copy,
                ):
                    shutil.copyfileobj(text, copy)
    except (BadZipFile, ValueError):
        raise InputError(f"OPUS's {name} is not an archive of {pair} text.") from None
    finally:
        scratch.unlink()


def _add_test_set(name: str, languages: Languages, archive: ZipFile) -> None:
    pair = "-".join(base_of(code) for code in languages.codes)
    if name not in DATASETS or pair not in DATASETS[name].langpairs:
        options = ", ".join(key for key, known in DATASETS.items() if pair in known.langpairs)
        raise InputError(f"sacreBLEU has no {name} for {pair}; it has: {options or 'nothing'}.")
    archive.write(DATASETS[name].get_source_file(pair), "source")
    archive.write(DATASETS[name].get_reference_files(pair)[0], "target")
