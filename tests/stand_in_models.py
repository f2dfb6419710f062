"""Models whose every output a test can foresee, and one that does its worst."""

import random
import re

from mtadapt.config.corpora import Languages
from mtadapt.engine.engine import Engine
from mtadapt.models.interface import MAX_CHARACTERS, Hypothesis, Translator

SPANISH = {
    **{"your": "su", "cart": "carro", "carts": "carros", "is": "está", "empty": "vacío"},
    **{"the": "el", "a": "un", "in": "en", "to": "a", "with": "con", "or": "o", "and": "y"},
    **{"item": "artículo", "items": "artículos", "you": "usted", "have": "tiene", "it": "lo"},
    **{"save": "guardar", "exit": "salir", "open": "abrir", "file": "archivo", "name": "nombre"},
    **{"pay": "pagar", "apple": "Apple", "contact": "contacte", "us": "nos", "may": "puede"},
    **{"preferences": "preferencias", "she": "ella", "they": "ellos", "paid": "pagado"},
    **{"red": "rojo", "order": "pedido", "done": "hecho", "don't": "no", "see": "ver"},
}


class Scripted(Translator):
    """`function` gives one translation, or a list of them."""

    def __init__(self, function, source="en", target="es", known=None):
        self.function, self.known = function, known
        self.languages, self.calls = Languages(source=source, target=target), []

    def propose(self, sentences, count):
        assert all(0 < len(s) <= MAX_CHARACTERS and s == " ".join(s.split()) for s in sentences)
        self.calls.append(list(sentences))
        outputs = [[out] if isinstance(out, str) else out for out in map(self.function, sentences)]
        return [[Hypothesis(text, 0, {"length": len(text)}) for text in o[:count]] for o in outputs]

    def knows(self, character):
        return character.isascii() or self.languages.source != "en"

    def knows_word(self, word):
        return self.known is None or word.lower() in self.known


def word_for_word(sentence):
    """Like a network, it makes a word that it does not know into another."""

    def translate(match):
        word = SPANISH.get(
            match[0].lower(), "cosa" + "s" * (len(match[0]) % 5) + match[0][-1].lower()
        )
        return word.capitalize() if match[0][0].isupper() else word

    return re.sub(r"[A-Za-z]+(?:'t)?", translate, sentence)


def dictionary_engine(**options):
    return Engine(Scripted(word_for_word, known=SPANISH), **options)


_JUNK = [
    "%s",
    "%",
    "{0}",
    "{",
    "}",
    "<b>",
    "7",
    "2",
    "-",
    "$",
    "&",
    "_",
    "**",
    ":x",
    "[",
    "](",
    "'",
    "\n",
    "#",
]


def vandal(sentence):
    """It drops, doubles, shuffles, glues and invents, and sometimes says nothing."""
    rng = random.Random(sentence)

    def hypothesis():
        care = rng.choice([0, 0.7, 0.9, 1])
        words = [
            w
            for word in sentence.split()
            for w in [word] * (1 if rng.random() < care else rng.randrange(3))
        ]
        words += rng.sample(_JUNK, rng.choice([0, 0, 1, 3]))
        if rng.random() < 0.5:
            rng.shuffle(words)
        return "".join(
            word + (" " if rng.random() < 0.9 else rng.choice(["", ".", ","])) for word in words
        )

    return [hypothesis() for _ in range(4)]
