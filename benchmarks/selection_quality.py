"""How well each selector finds a domain in the open benchmark's pools, whose origins are known."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from mtadapt.adaptation.selection import SCORERS, score_pool
from mtadapt.base.lines import read_lines, write_lines
from mtadapt.config.parts import File
from mtadapt.corpus.sieve import Sieve
from mtadapt.formats.files import read_side


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the open benchmark's folder")
    parser.add_argument("results", type=Path, help="its results, with the samples translated")
    arguments = parser.parse_args()

    def read(name: str) -> list[str]:
        return list(read_side(File(path=name), arguments.data / name))

    print("pool", "domain", *SCORERS, sep="\t")
    # A tenth of the English pool makes it about as large as the Spanish one.
    for language, guide_name, stride in (("en", "sample/source", 10), ("es", "selected/guide", 1)):
        origins = np.array(read(f"pool/origin.{language}.gz")[::stride])
        with TemporaryDirectory() as scratch:
            pool = Path(scratch, "pool")
            write_lines(pool, read(f"pool/pool.{language}.gz")[::stride])
            for domain in ("ecom", "it", "medical"):
                guide = list(read_lines(arguments.results / domain / f"{guide_name}.txt"))
                is_own = origins == domain
                scores = (
                    score_pool(Sieve.of("", [pool]), guide, m, language == "es") for m in SCORERS
                )
                # The domain's share of as many top-ranked lines as it has.
                shares = (is_own[np.argsort(-s)[: is_own.sum()]].mean() for s in scores)
                print(language, domain, *(f"{share:.2f}" for share in shares), sep="\t", flush=True)


if __name__ == "__main__":
    main()
