from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mtadapt.base.errors import InputError
from mtadapt.metrics.alignment import align
from mtadapt.metrics.catalogue import make_metrics
from mtadapt.metrics.synonyms import read_synonyms

DEBIAN_THESAURUS = Path("/usr/share/mythes/th_es_ES_v2.dat")


def counts(hypothesis, *references, language="en", synonyms=None):
    meteor = make_metrics(language, synonyms=synonyms)["meteor"]
    return meteor.statistics([[hypothesis]], [[line] for line in references])[0][0]


def brute_force(ranks):
    def alignments(row, used):
        if row == len(ranks):
            yield []
            return
        yield from alignments(row + 1, used)
        for column in set(np.flatnonzero(ranks[row])) - used:
            yield from ([(row, column), *rest] for rest in alignments(row + 1, used | {column}))

    def chunks(links):
        return sum((i - 1, j - 1) not in links for i, j in links)

    def merit(links):
        return *(sum(ranks[link] == rank for link in links) for rank in (3, 2, 1)), -chunks(links)

    best = max(alignments(0, set()), key=merit)
    return len(best), chunks(best)


def test_worked_example():
    score = make_metrics("en")["meteor"].score
    assert round(score(counts("the cat was sat on the mat", "the cat sat on the mat")), 2) == 96.54


sentences = st.lists(st.integers(0, 5), min_size=1, max_size=6).map(np.array)


@settings(max_examples=200)
@given(sentences, sentences, st.booleans())
def test_alignment_equals_brute_force(hypothesis, reference, exact_only):
    h, r = hypothesis[:, None], reference[None, :]
    if exact_only:
        ranks = 3 * (h % 2 == r % 2)
    else:  # Stems pair the words up, and neighbours are synonyms.
        ranks = np.select([h == r, h // 2 == r // 2, abs(h - r) == 1], [3, 2, 1])
    assert align(ranks) == brute_force(ranks)


def test_long_repetitive_lines_are_aligned_well():
    assert counts("la " * 900, "la " * 800)[:2] == (800, 1)
    assert counts("a b " * 300, "b a " * 300)[:2] == (600, 2)
    words = np.random.default_rng(0).choice(["a", "b", "c"], 300)
    assert counts(" ".join(words), " ".join(sorted(words)))[0] == 300


def test_stems_match_in_the_target_language_and_the_signature_says_so():
    assert counts("Los gatos comían", "los gato comió", language="es-MX")[:2] == (3, 1)
    assert make_metrics("es")["meteor"].signature.endswith("stages:exact+stem")
    assert make_metrics("zh")["meteor"].signature.endswith("stages:exact")


def test_best_reference_counts():
    assert counts("a b c", "x y", "a b c d") == (3, 1, 3, 4)
    assert counts("", "x y") == (0, 0, 0, 2)


SYNONYM_FILES = {
    "th.dat": "ISO8859-1\r\ncoche|1\r\n-|Automóvil (fig.)|coche de línea|pie (Antónimo)\r\n",
    "wn.tab": "# wn\n1-n\tspa:lemma\tcoche\n1-n\tspa:def\t0\tpie\n1-n\tspa:lemma\tautomóvil\n",
    "data.noun": "  1 Licence\n00000001 06 n 02 coche 0 automóvil 0 000 | pie\n",
}


@pytest.mark.parametrize("name", SYNONYM_FILES)
def test_synonym_formats(tmp_path, name):
    path = tmp_path / name
    path.write_bytes(SYNONYM_FILES[name].encode("latin-1" if name == "th.dat" else "utf-8"))
    assert read_synonyms(path) == [["coche", "automóvil"]]
    assert counts("los coches", "los automóviles", language="es", synonyms=path)[:2] == (2, 1)
    assert f"synonym({name})" in make_metrics("es", synonyms=path)["meteor"].signature


@pytest.mark.parametrize("name", ["notes.dat", "notes.txt"])
def test_file_without_synonyms_is_refused(tmp_path, name):
    (tmp_path / name).write_text("just some words\n")
    with pytest.raises(InputError, match=name):
        read_synonyms(tmp_path / name)


@pytest.mark.skipif(not DEBIAN_THESAURUS.exists(), reason="mythes-es is not installed")
def test_real_thesaurus():
    for word, matches in [("automóvil", 1), ("árbol", 0)]:
        assert counts("coche", word, language="es", synonyms=DEBIAN_THESAURUS)[0] == matches
