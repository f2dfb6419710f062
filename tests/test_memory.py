import pytest
from conftest import COMMON, HOME, SHOP, toy_pairs
from rapidfuzz.distance import Levenshtein

from mtadapt.models.memory.memory import Match, Memory

PAIRS = [
    ("Add to basket", "Añadir"),
    ("Your order has shipped.", "Su pedido ha salido\N{NO-BREAK SPACE}!"),
    ("Add to  basket", "Añadir a la cesta"),
]


def test_stored_memory_gives_the_latest_translation_as_it_was_written(tmp_path):
    Memory.of(PAIRS).save(tmp_path)
    memory = Memory.load(tmp_path)
    assert memory.exact(" Add to basket") == "Añadir a la cesta"
    assert memory.exact(PAIRS[1][0]) == PAIRS[1][1]
    assert memory.exact("add to basket") is None


def test_folder_without_a_memory_has_an_empty_one_that_takes_corrections(tmp_path):
    memory = Memory.load(tmp_path)
    assert (memory.exact("My dog"), memory.closest("My dog")) == (None, [])
    memory.add("My dog", "Mi perro")
    assert memory.closest("my cat") == [Match("My dog", "Mi perro", 0.5)]


def test_correction_replaces_what_came_before():
    memory = Memory.of(PAIRS)
    for target in ("Al carro", "Al carrito"):
        memory.add("Add to basket", target)
    assert memory.exact("Add to basket") == "Al carrito"
    assert [match.target for match in memory.closest("Add to list", 5)] == ["Al carrito"]


@pytest.mark.parametrize("line", ["the red cart and my big dog", "gift price order sun tree"])
def test_closest_match_is_that_of_a_search_through_everything(line):
    pairs = toy_pairs(300, COMMON | HOME | SHOP, 0)
    best = max(Levenshtein.normalized_similarity(line.split(), s.split()) for s, _ in pairs)
    assert Memory.of(pairs).closest(line)[0].similarity == best


def test_memory_without_close_matches_still_gives_exact_ones_and_close_corrections():
    memory = Memory.of(PAIRS, has_close_matches=False)
    memory.add("Add to list", "Añadir a la lista")
    assert memory.exact("Add to basket") == "Añadir a la cesta"
    assert [match.source for match in memory.closest("Add to cart", 5)] == ["Add to list"]
