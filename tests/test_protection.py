import random
import re

import pytest
from conftest import LANGUAGES
from hypothesis import given
from hypothesis import strategies as st

from mtadapt.engine.engine import Engine
from mtadapt.text.spans import SpanFinder

KEPT = [
    *("%s", "%d", "%(name)s", "%1$s", "%.2f", "%1", "{0}", "{name}", "{{ user.name }}", "${total}"),
    *("<b>", "</b>", '<a href="/a b. C">', "<br/>", "&amp;", "https://example.org/a?b=1&c=2"),
    *("me@example.org", "XJ-900", "A4", "RTX4090Ti", "👩‍👩‍👧", "🇪🇸", "Škoda", "中"),
]


class Applying:
    languages, knows = LANGUAGES, staticmethod(str.isascii)

    def __init__(self, function):
        self.translate = lambda lines: list(map(function, lines))


def protected(function, glossary=None):
    return Engine(Applying(function), glossary)


@pytest.mark.parametrize("text", KEPT)
def test_each_kind_is_one_span(text):
    assert [span.output for span in SpanFinder({}, str.isascii).find(f"See {text}.")] == [text]


@pytest.mark.parametrize("line", ["50% sold", "a < b > c", "10GB, 2nd, 3-Pack", "Type-2 diabetes"])
def test_ordinary_text_is_not_a_span(line):
    assert SpanFinder({}, str.isascii).find(line) == []


def vandal(line):
    rng = random.Random(line)
    words = [word for word in re.findall(r"[a-z0-9]+", line) if rng.random() < 0.9]
    return " ".join([*rng.sample(words, len(words)), "%s" * (rng.random() < 0.2)])


@given(st.lists(st.sampled_from([*KEPT, "the", "red house", "12"]), max_size=8))
def test_spans_survive_the_worst_model_and_none_is_added(parts):
    (output,) = protected(vandal).translate([" ".join(parts)])
    assert [output.count(text) for text in KEPT] == [" ".join(parts).count(text) for text in KEPT]
    in_turn = re.compile("%[sd]|</?b>")
    assert in_turn.findall(output) == in_turn.findall(" ".join(parts))


def test_model_may_move_a_named_placeholder_and_tags_stay_glued():
    def swap(line):
        return re.sub(r"(\d+) house", r"casa \1", re.sub(r"[^\w ]", "", line))

    lines = ["my {colour} house", "my <b>big</b> dog", ""]
    assert protected(swap).translate(lines) == ["my casa {colour}", "my <b>big</b> dog", ""]


def test_glossary_fixes_whole_terms_longest_first():
    translator = protected(str, {"cart": "cesta", "shopping cart": "carrito", "猫": "gato"})
    lines = ["Cart of cartoons", "my Shopping Cart, my cart"]
    assert translator.translate(lines) == ["Cesta of cartoons", "my carrito, my cesta"]


def test_stream_reads_only_a_block_ahead():
    lines = iter("abcde")
    assert next(protected(str.upper).stream(lines, block_lines=2)) == "A"
    assert next(lines) == "c"
