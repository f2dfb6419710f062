import io

import numpy as np
import pytest
from conftest import HOME, pair_files, toy_pairs
from hypothesis import example, given
from hypothesis import strategies as st
from subword_nmt.apply_bpe import BPE

from mtadapt.config.stages import SubwordSettings
from mtadapt.text.characters import Characters
from mtadapt.text.subwords import CAPITAL, END, PAD, UPPER, Subwords
from mtadapt.text.tokens import Sentences
from mtadapt.text.vocabulary import Vocabulary

AWKWARD = [
    "@@",
    "</w>",
    "▁",
    " ",
    "  ",
    "\t",
    "\r",
    "\xa0",
    "ß",
    "İ",
    "ǅ",
    "Σ",
    "ΑΣ",
    "ⓐ",
    "Ⓐ",
    "\u0345",
]
texts = st.lists(
    st.sampled_from([*AWKWARD, "the", "House", "PERRO", ", ", "."]) | st.text(max_size=4)
).map("".join)


@given(texts)
@example("a@@ b @@ c@@")
@example(" 你好 🙂 x" + "y" * 300 + " ")
def test_text_round_trips(subwords, text):
    ids = subwords.encode(text)
    assert subwords.decode(ids) == text
    assert all(END < id_ < len(subwords) for id_ in ids)


@given(st.lists(texts, min_size=1, max_size=4), texts, st.booleans())
def test_text_round_trips_whatever_was_learned(lines, text, fold_case):
    subwords = Subwords.learn(lines * 2, SubwordSettings(merges=10, fold_case=fold_case))
    for line in (*lines, text):
        assert subwords.decode(subwords.encode(line)) == line


words = st.text("abc", min_size=1, max_size=12)


@given(st.lists(words, min_size=2, max_size=20), words)
def test_words_are_cut_as_subword_nmt_cuts_them(text, word):
    subwords = Subwords.learn([*text, "ab"] * 2, SubwordSettings(merges=30))
    codes = "#version: 0.2\n" + "".join(f"{left} {right}\n" for left, right in subwords.merges)
    assert "@@ ".join(subwords.segment(word)) == BPE(io.StringIO(codes)).process_line(word)


def test_a_word_is_the_same_in_any_case_and_beside_punctuation(subwords):
    (house,) = subwords.encode("house")
    assert subwords.encode("House HOUSE") == [CAPITAL, house, UPPER, house]
    assert house in subwords.encode('("house")')


@pytest.mark.parametrize("target", ["joint", "separate", "characters"])
def test_stored_vocabulary_encodes_alike(tmp_path, target):
    corpus = pair_files(tmp_path / "text", toy_pairs(50, HOME, 0))
    learned = Vocabulary.learn(corpus, SubwordSettings(target=target))
    learned.save(tmp_path / "subwords.json")
    loaded, text = Vocabulary.load(tmp_path / "subwords.json"), "The árbol, (ñ) dog"
    assert [c.encode_packed(text) for c in loaded] == [c.encode_packed(text) for c in learned]
    assert len(loaded.sizes) == (1 if target == "joint" else 2)


@given(texts)
def test_characters_round_trip_and_count_one_each(text):
    characters = Characters.learn(["příliš Ёж ä"])
    assert characters.decode(map(ord, characters.encode_packed(text))) == text
    assert len(characters.encode_packed("ёЁж ří")) == 7  # The first is unseen, and takes two bytes.


def test_sentences_are_closed_and_padded(subwords):
    dog, cat = subwords.encode("dog cat")
    padded = Sentences.encode(["dog cat", "", "cat"], subwords).padded(np.array([2, 0, 1]))
    assert padded.tolist() == [[cat, END, PAD], [dog, cat, END], [END, PAD, PAD]]
