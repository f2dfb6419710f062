"""`mtadapt score`."""

import argparse
import sys
from pathlib import Path

SUMMARY = "score translations, with 95% intervals and paired tests against the first"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("hypotheses", metavar="HYP", type=Path, nargs="+", help="a system's output")
    parser.add_argument("--language", required=True, help="the language of the files, such as es")
    parser.add_argument(
        "--reference",
        metavar="REF",
        type=Path,
        action="append",
        required=True,
        help="a reference translation; repeat the option for several",
    )
    parser.add_argument(
        "--synonyms", metavar="FILE", type=Path, help="a thesaurus or WordNet for METEOR"
    )
    parser.add_argument(
        "--tokeniser",
        choices=["13a", "intl", "char", "zh", "none"],
        help="for BLEU and METEOR; default: the language's. Use none for tokenised text",
    )


def run(arguments: argparse.Namespace) -> None:
    from mtadapt.metrics.catalogue import TITLES
    from mtadapt.metrics.score_files import score_files
    from mtadapt.metrics.tables import as_tsv, for_terminal

    comparison = score_files(
        arguments.hypotheses,
        arguments.reference,
        arguments.language,
        arguments.synonyms,
        arguments.tokeniser,
    )
    table = comparison.table()
    if not sys.stdout.isatty():
        sys.stdout.write(as_tsv(table))
        return
    print(for_terminal(table), end="\n\n")
    for key, metric in comparison.metrics.items():
        print(f"{TITLES[key]:7} {metric.signature}")
    if statement := comparison.disagreement():
        print(f"\n{statement}")
