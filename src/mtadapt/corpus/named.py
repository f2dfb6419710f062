"""Public corpora by name. Each is stored as a zip archive of a `source` and a `target`."""

import shutil
from contextlib import suppress
from http.client import HTTPException
from itertools import product
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from sacrebleu.dataset import DATASETS

from mtadapt.base.errors import InputError
from mtadapt.config.corpora import Languages
from mtadapt.config.parts import Named
from mtadapt.corpus.download import NotFoundError, download_url, with_retries
from mtadapt.text.languages import base_of, parts_of

OPUS = "https://object.pouta.csc.fi"


def download_named(corpus: Named, languages: Languages, file: Path) -> None:
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        if corpus.opus:
            _add_opus(corpus.opus, languages, archive, file.with_suffix(".opus"))
        else:
            _add_test_set(str(corpus.sacrebleu), languages, archive)


def _add_opus(name: str, languages: Languages, archive: ZipFile, scratch: Path) -> None:
    codes = _download_opus(name, languages, scratch)
    pair = "-".join(sorted(codes))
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


def _download_opus(name: str, languages: Languages, file: Path) -> tuple[str, ...]:
    """Gives the codes that this corpus has for the two languages."""
    tried = []
    for codes in product(*map(_opus_spellings, languages.codes)):
        tried.append("-".join(sorted(codes)))
        with suppress(NotFoundError):
            download_url(f"{OPUS}/OPUS-{name}/moses/{tried[-1]}.txt.zip", None, file)
            return codes
    raise InputError(f"OPUS has no {name} for {' or '.join(tried)}; check its name and version.")


def _opus_spellings(code: str) -> list[str]:
    """Some corpora write `pt_BR` and `zh_Hant`, and others `pt_br`."""
    language, *tags = parts_of(code)
    standard = [tag.title() if len(tag) == 4 else tag.upper() for tag in tags]
    return sorted({"_".join([language, *spelling]) for spelling in (standard, tags)})


def _add_test_set(name: str, languages: Languages, archive: ZipFile) -> None:
    pair = "-".join(base_of(code) for code in languages.codes)
    if name not in DATASETS or pair not in DATASETS[name].langpairs:
        options = ", ".join(key for key, known in DATASETS.items() if pair in known.langpairs)
        raise InputError(f"sacreBLEU has no {name} for {pair}; it has: {options or 'nothing'}.")
    dataset = DATASETS[name]
    source = with_retries(lambda: dataset.get_source_file(pair), name, (OSError, HTTPException))
    archive.write(source, "source")
    archive.write(dataset.get_reference_files(pair)[0], "target")
