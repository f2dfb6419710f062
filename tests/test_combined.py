import shutil

import numpy as np
import pytest
from conftest import COMMON, HOME, LANGUAGES, ROOT, pair_files, toy_pairs

from mtadapt.adaptation.combination import combine, tune_combined
from mtadapt.adaptation.memory_phrases import train_memory_phrases
from mtadapt.config.stages import CleaningSettings
from mtadapt.loading import load_translator
from mtadapt.models.combined.expected import Lists, maximise_expected
from mtadapt.models.combined.model import FORMAT_VERSION
from mtadapt.models.combined.translator import STARTING_WEIGHTS, CombinedTranslator
from mtadapt.models.interface import Hypothesis, Translator
from mtadapt.models.phrase.training import build_model
from mtadapt.models.phrase.translator import PhraseTranslator

WORDS = COMMON | HOME


class SureNetwork(Translator):
    """It gives one translation nearly all of the probability, and less the further from that."""

    languages = LANGUAGES

    def __init__(self, words):
        self.words = words

    def propose(self, sentences, count):
        return [[Hypothesis(" ".join(map(self.words.get, s.split())), 0)] for s in sentences]

    def score(self, sentences, translations):
        pairs = zip(self.translate(sentences), translations, strict=True)
        return [
            -40 * np.not_equal(*np.array([*zip(a.split(), b.split(), strict=False)]).T).sum()
            - 40 * abs(a.count(" ") - b.count(" "))
            for a, b in pairs
        ]


@pytest.mark.parametrize(
    ("phrases_say", "network_says"), [("perro", "lobo"), ("lobo", "perro"), ("perro", "perro")]
)
def test_tuning_trusts_whichever_system_is_right(phrases_say, network_says):
    phrases = build_model(toy_pairs(300, WORDS | {"dog": phrases_say}, 0), LANGUAGES)
    network = SureNetwork(WORDS | {"dog": network_says})
    combined = CombinedTranslator(PhraseTranslator(phrases), network)
    tune_combined(combined, toy_pairs(40, WORDS, 1))
    sources, references = zip(*toy_pairs(30, WORDS, 2), strict=True)
    assert combined.translate(sources) == list(references)


def test_network_cannot_overrule_a_corrected_term():
    phrase = PhraseTranslator(build_model(toy_pairs(300, WORDS, 0), LANGUAGES))
    network = SureNetwork(WORDS | {"stroller": "cochero"})
    weights = STARTING_WEIGHTS | {"network's log probability": 0.3}
    phrase.memory.add("my new stroller", "mi nuevo cochecito")
    combined = CombinedTranslator(phrase, network, weights)
    assert combined.translate(["the stroller and dog"]) == ["el cochecito y perro"]


def test_weights_move_towards_the_feature_that_tells_good_from_bad():
    rng, is_good = np.random.default_rng(0), np.tile([True, False], 50)
    features = np.c_[is_good + rng.normal(0, 0.1, 100), rng.normal(size=100)]
    counts = np.where(
        is_good[:, None], [4, 4, 4, 3, 2, 1, 4, 3, 2, 1], [4, 4, 1, 0, 0, 0, 4, 3, 2, 1]
    )
    lists = Lists(features, counts.astype(float), is_good / 50, np.arange(0, 101, 2))
    weights = maximise_expected(lists, [np.array([0.0, 1])], pull=0.001)
    assert ((features @ weights).reshape(-1, 2).argmax(axis=1) == 0).all()


def make_combined(folder):
    """This also made the stored sample."""
    pairs = [*toy_pairs(150, WORDS, 0), ("My red cat.", "¡Mi minino colorado!")]
    dev = pair_files(folder / "dev", toy_pairs(20, WORDS, 1))
    train_memory_phrases(
        memory=pair_files(folder / "memory", pairs),
        held_out=list(dev),
        cleaning=CleaningSettings(),
        languages=LANGUAGES,
        model=folder / "phrase",
        dev=dev,
    )
    network = ROOT / "tests/stored/format-2"
    combine(phrase=folder / "phrase", network=network, search=None, model=folder / "model", dev=dev)
    shutil.rmtree(folder / "phrase")
    return folder / "model"


@pytest.mark.parametrize("version", range(FORMAT_VERSION + 1))
def test_fresh_and_stored_folders_are_complete_with_their_memory(tmp_path, version):
    folder = ROOT / f"tests/stored/combined-{version}" if version else make_combined(tmp_path)
    remembered, new = load_translator(folder).details(["My red cat.", "the new dog and 25 sun"])
    assert (remembered.text, remembered.origin) == ("¡Mi minino colorado!", "memory")
    assert (new.text, new.origin) == ("el nuevo perro y 25 sol", "machine")


def test_stored_calibration_and_log_of_corrections_still_apply(tmp_path):
    for sample in ("phrase-1", "extras-1"):
        shutil.copytree(ROOT / "tests/stored" / sample, tmp_path, dirs_exist_ok=True)
    corrected, word, line = load_translator(tmp_path).details(["my dog", "cat", "the red sun"])
    assert (corrected.text, word.confidence, line.confidence) == ("mi chucho", 65, 40)
