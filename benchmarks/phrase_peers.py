"""The phrase-based system beside sil-machine's, and its language model beside two others."""

import argparse
import math
import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measurement import timed
from mtadapt.base.lines import Bitext, read_lines, write_lines
from mtadapt.config.corpora import Languages
from mtadapt.loading import load_translator
from mtadapt.metrics.catalogue import bleu_scores
from mtadapt.models.phrase.language_model import advance, estimate, start_state
from mtadapt.models.phrase.training import train_phrase_model
from mtadapt.models.phrase.words import Sentence, Text, lower_cased

# Runs under the peer's interpreter, as its own documentation sets a system up.
_PEER = """
import sys, time
from machine.corpora import TextFileTextCorpus as Text
from machine.tokenization import LatinWordDetokenizer, LatinWordTokenizer
from machine.translation import UnigramTruecaser
from machine.translation.thot import ThotSmtModel, ThotSmtModelTrainer, ThotSmtParameters

source, target, test = sys.argv[1:]
words = LatinWordTokenizer()
options = dict(source_tokenizer=words, target_tokenizer=words)
options |= dict(lowercase_source=True, lowercase_target=True)
config = ThotSmtParameters(
    translation_model_filename_prefix="tm/model", language_model_filename_prefix="lm/model"
)
started = time.perf_counter()
corpus = Text(source).align_rows(Text(target))
with ThotSmtModelTrainer("hmm", corpus, config, **options) as trainer:
    trainer.train()
    trainer.save()
    config = trainer.parameters
truecaser = UnigramTruecaser()
for row in Text(target).tokenize(words):
    truecaser.train_segment(row.segment)
trained = time.perf_counter()
model = ThotSmtModel(
    "hmm", config, target_detokenizer=LatinWordDetokenizer(), truecaser=truecaser, **options
)
with open("output", "w") as output:
    for line in open(test):
        text = model.translate(line.strip()).translation
        print(text[:1].upper() + text[1:] if line[0].isupper() else text, file=output)
print(trained - started, time.perf_counter() - trained)
"""


def compare_systems(general: Path, python: Path, folder: Path) -> None:
    train = Bitext(general / "train/source.txt", general / "train/target.txt")
    dev, test = (
        Bitext(general / f"{n}/source.txt", general / f"{n}/reference.txt") for n in ("dev", "test")
    )
    settings = {"languages": Languages(source="en", target="es"), "max_words": 10**9}
    _, training = timed(train_phrase_model, train=train, dev=dev, model=folder / "ours", **settings)
    sources, references = (list(read_lines(side)) for side in test)
    ours, decoding = timed(lambda: load_translator(folder / "ours").translate(sources))

    command = [python.absolute(), "-c", _PEER, *train, test.source]
    times = map(float, subprocess.check_output(command, cwd=folder, text=True).split()[-2:])
    scores = bleu_scores([ours, list(read_lines(folder / "output"))], references, "es")
    row = "{}\t{:.1f} BLEU\t{:.0f} s to train and tune\t{:.1f} s to load and translate".format
    print(
        row("ours", scores[0], training, decoding), row("sil-machine", scores[1], *times), sep="\n"
    )


def _text(sentences: list[list[str]]) -> Text:
    return Text.of(Sentence(words, []) for words in sentences)


def compare_language_models(general: Path, kenlm: Path | None, folder: Path) -> None:
    """On the test sentences that have no unknown word, since each treats those in its own way."""
    train, test = (
        [
            [word.replace(" ", "_") for word in words]
            for words, _ in lower_cased(read_lines(general / name))
        ]
        for name in ("train/target.txt", "test/reference.txt")
    )
    known = set(_text(train).vocabulary)
    test = [words for words in test if known.issuperset(words)]
    model, total, keys = estimate(_text(train)), 0.0, _text(test).keys()
    for previous, key in zip(_text(test).ids, keys[1:], strict=False):
        if not previous:
            state = start_state(model)
        log_probability, state = advance(model, state, key)
        total += log_probability

    print(f"ours\t{math.exp(-total / (len(keys) - 1)):.3f} perplexity")

    def report(name: str, command: str, pattern: str) -> None:
        listing = subprocess.check_output(command, shell=True, cwd=folder, text=True)
        print(f"{name}\t{float(re.findall(pattern, listing)[0]):.3f} perplexity")

    for name, sentences in (("train", train), ("test", test)):
        write_lines(folder / name, map(" ".join, sentences))
        write_lines(folder / f"{name}.marked", (f"<s> {' '.join(s)} </s>" for s in sentences))
    report("IRSTLM", "irstlm tlm -tr=train.marked -te=test.marked -n=5 -lm=ikn -ps=no", r"PP=(\S+)")
    if kenlm:
        (folder / "kenlm").symlink_to(kenlm.absolute())
        command = "kenlm/lmplz -o 5 -S 1G -T . <train >arpa && kenlm/query -v summary arpa <test"
        report("KenLM", command, r"including OOVs:\s*(\S+)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="an English-Spanish experiment's folder")
    parser.add_argument("python", nargs="?", type=Path, help="a Python that has sil-machine[thot]")
    parser.add_argument("--kenlm", type=Path, help="a folder with KenLM's lmplz and query")
    arguments = parser.parse_args()
    general = arguments.results.absolute() / "general"
    with TemporaryDirectory() as scratch:
        compare_language_models(general, arguments.kenlm, Path(scratch))
        if arguments.python:
            compare_systems(general, arguments.python, Path(scratch))


if __name__ == "__main__":
    main()
