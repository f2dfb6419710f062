import logging
import random
import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from stand_in_models import SPANISH, Scripted, dictionary_engine, vandal, word_for_word
from test_spans import SPANS

from mtadapt.base.errors import InputError
from mtadapt.engine.confidence import Calibration
from mtadapt.engine.corpora import read_details, write_translation
from mtadapt.engine.engine import Engine, load_translator
from mtadapt.models.memory.memory import Memory
from mtadapt.text.translation import Translation

RIGHT = {
    "Pay $1,299.99 or 15% in 3-5 items": "Pagar $1,299.99 o 15% en 3-5 artículos",
    "You have %zu file%(plural)s": "Usted tiene %zu archivo%(plural)s",
    "Open  `a  b` in /var/log/app": "Abrir `a  b` en /var/log/app",
    "Save 10\xa0kg": "Guardar 10\xa0kg",
    # Sentences and markup.
    'Done. "Paid. Save it." <b>Exit.</b> See': 'Hecho. "Pagado. Guardar lo." <b>Salir.</b> Ver',
    "Order paid 🎉 See it": "Pedido pagado 🎉 Ver lo",
    "  - [ ] See [a file](file.md) or **save**": "  - [ ] Ver [un archivo](file.md) o **guardar**",
    "## Your _red_ cart": "## Su _rojo_ carro",
    "| Item | Name |": "| Artículo | Nombre |",
    "{0} Empty|[1,*] :count items": "{0} Vacío|[1,*] :count artículos",
    "order save [<file>] [open|exit]": "order save [<file>] [open|exit]",
    "Name: see\tor: open [FILE]...": "Nombre: ver\to: open [FILE]...",
    # Capitals and typography.
    "YOUR CART IS EMPTY, %(name)s": "SU CARRO ESTÁ VACÍO, %(name)s",
    "Don’t pay the or\xadder": "No pagar el pedido",
    "OPEN THE FX FILE": "ABRIR EL FX ARCHIVO",
    "ŠKODA IS RED": "ŠKODA ESTÁ ROJO",
    "Don''t pay {0}": "No pagar {0}",
    r"Don\'t open \"%s\"": r"No abrir \"%s\"",
    "Pay it? Done!": "¿Pagar lo? ¡Hecho!",
    # Accelerators.
    "E&xit": "&Salir",
    "Save the _order...": "Guardar el pedid_o...",
    "Pre_ferences": "Pre_ferencias",
    "&Save && Exit": "Guardar && &Salir",
    "Open file_name": "Abrir file_name",
    "&Open\tCtrl+O": "&Abrir\tCtrl+O",
    # Names.
    "Pay with Apple Pay or Stripe.": "Pagar con Apple Pay o Stripe.",
    "Okonkwo paid the Red Order": "Okonkwo pagado el Rojo Pedido",
    "Marguerite Okonkwo": "Marguerite Okonkwo",
    "Pay Škoda": "Pagar Škoda",
    "Pay Acme™ or 世界": "Pagar Acme™ o 世界",
    "See Dr. J. Red": "Ver Dr. J. Red",
    "Order M or S/M/L": "Pedido M o S/M/L",
    "Pay the DIMM Order": "Pagar el DIMM Pedido",
    "Order Paid with Apple Cart": "Pedido Pagado con Apple Carro",
    # Plurals and selects.
    "You have {n, plural, offset:1 =0 {a cart} other {# items}} in {name}. Done.": (
        "Usted tiene {n, plural, offset:1 =0 {un carro} other {# artículos}} en {name}. Hecho."
    ),
    "{g, select, female {She paid {n, plural, one {# item} other {# items}}} other {They paid}}": (
        "{g, select, female {Ella pagado {n, plural, one {# artículo} other {# artículos}}} "
        "other {Ellos pagado}}"
    ),
    "{0,choice,0#empty|1<{0} items}": "{0,choice,0#vacío|1<{0} artículos}",
}


@pytest.mark.parametrize(("line", "right"), RIGHT.items())
def test_right_translation(line, right):
    assert dictionary_engine().translate([line]) == [right]


def test_lines_without_prose_never_reach_the_model():
    engine = dictionary_engine()
    lines = ["→", "...", "\u200b", "$249.00", "100%s", "<b>%s</b>", "★★★★☆", "-" * 5000, ""]
    assert engine.translate(lines) == lines
    assert not engine.model.calls


def test_messages_keep_their_lines():
    fluent = "{{ $n ->\n    [one] {} {{ $n }}\n   *[other] {}\n}}"
    texts = [" Done.\n\n\tExit\n", fluent.format("Item", "Your items")]
    assert [t.text for t in dictionary_engine().messages(texts)] == [
        " Hecho.\n\n\tSalir\n",
        fluent.format("Artículo", "Su artículos"),
    ]


def test_each_branch_is_translated_in_its_sentence():
    engine = Engine(Scripted(lambda line: re.sub(r"(\d+ items?) left", r"quedan \1", line)))
    assert engine.translate(["Only {n, plural, one {# item} other {# items}} left."]) == [
        "Only quedan {n, plural, one {# item} other {# items}}."
    ]
    assert engine.model.calls == [["Only 1 item left.", "Only 12 items left."]]


def test_plural_gains_the_forms_that_the_target_needs():
    def russian(line):
        return {"1 file": "1 файл", "3 files": "3 файла", "12 files": "12 файлов"}[line]

    engine = Engine(Scripted(russian, target="ru"))
    assert engine.translate(["{n, plural, one {# file} other {# files}}"]) == [
        "{n, plural, one {# файл} few {# файла} many {# файлов} other {# файлов}}"
    ]


def test_named_placeholders_may_move_but_others_may_not():
    engine = Engine(Scripted(lambda line: re.sub(r"(\S+) of (\S+)", r"\2 de \1", line)))
    moved, kept = engine.details(["{a} of {b}", "%s of %d"])
    assert (moved.text, moved.fallback) == ("{b} de {a}", "")
    assert (kept.text, kept.fallback) == ("%s of %d", "pieces")
    assert "translated in pieces" in kept.warnings


def test_a_faithful_hypothesis_is_chosen_and_keeps_its_no_break_spaces():
    engine = Engine(
        Scripted(lambda _: ["Prix 7", "Prix prix\xa0: 13", "Prix\xa0: 13"], target="fr")
    )
    (found,) = engine.details(["Price: $5.10"])
    assert (found.text, found.fallback) == ("Prix\xa0: $5.10", "other hypothesis")


@pytest.mark.parametrize(("written", "right"), [("1.299,5", "1.299,5"), ("1,2995", "1,299.5")])
def test_separators_may_change_but_not_the_value(written, right):
    def model(line):
        return f"Vale {written}" if "1,299.5" in line else "Vale"

    assert Engine(Scripted(model)).translate(["Costs 1,299.5"]) == [f"Vale {right}"]


def test_model_may_write_what_it_has_learned():
    learned = {"File - AutoText in 3D: Shift+F11": "Archivo ▸ Texto automático en 3D: Mayús+F11"}
    engine = Engine(Scripted(lambda line: learned.get(line, line)))
    assert engine.translate(list(learned)) == list(learned.values())


def test_model_may_translate_a_name_or_a_form_of_a_word_that_it_knows():
    learned = {"united": "United", "united kingdom": "Reino Unido", "Hoses": "Mangueras"}
    learned |= {"Sent to the United Kingdom": "Enviado al Reino Unido", "Red Hoses": "Mangueras"}
    known = {"sent", "united", "kingdom", "red", "hose"}
    engine = Engine(Scripted(lambda line: learned.get(line, line), known=known))
    assert engine.translate(["Sent to the United Kingdom", "Red Hoses"]) == [
        *("Enviado al Reino Unido", "Mangueras")
    ]


def test_name_that_moves_leaves_its_capital_at_the_start():
    engine = Engine(Scripted(lambda line: re.sub(r"(\S+) bag", r"bolso \1", line), known={"bag"}))
    assert engine.translate(["Zorblax bag"]) == ["Bolso Zorblax"]


def test_markup_is_shown_as_the_punctuation_that_it_is_like():
    learned = {'The "red cart" page': "La página «carro rojo»", "Tea & cake": "Té & tarta"}
    engine = Engine(Scripted(learned.__getitem__))
    assert engine.translate(["The <b>red cart</b> page", "Tea &amp; cake"]) == [
        *("La página <b>carro rojo</b>", "Té &amp; tarta")
    ]


def test_quotes_stay_with_their_tags_and_their_speaker():
    engine = Engine(Scripted(lambda line: line.replace("Open", "Abrir")))
    lines = ['Open "<b>Cart</b>" now', 'Open "it?" he said.']
    assert engine.translate(lines) == [line.replace("Open", "Abrir") for line in lines]
    assert engine.model.calls[-1] == ['Open "Cart" now', lines[1]]


def test_two_figures_never_become_a_range():
    engine = Engine(Scripted(lambda _: ["Con 3-4 palas o palas", "Con 3 palas o 4 palas"]))
    assert engine.translate(["With 3 blades or 4 blades"]) == ["Con 3 palas o 4 palas"]


def test_code_with_slashes_moves_as_one():
    engine = Engine(Scripted(lambda line: " ".join(reversed(re.findall(r"\w+", line)))))
    assert engine.translate(["drive 600/I/32x"]) == ["600/I/32x drive"]


def test_hypothesis_with_its_brackets_in_pairs_is_preferred():
    engine = Engine(Scripted(lambda _: ["13 archivo)", "13 archivo(s)"]))
    assert engine.translate(["%n file(s)"]) == ["%n archivo(s)"]


@pytest.mark.parametrize(("digits", "is_taken"), [("24", True), ("20", False), ("24 24", False)])
def test_spelled_number_may_become_digits_of_its_value(digits, is_taken):
    engine = Engine(Scripted(lambda _: [f"Quedan {digits} horas", "Queda un día entero"]))
    (found,) = engine.details(["Twenty-four hours left"])
    assert (digits in found.text, found.warnings) == (is_taken, ())


@pytest.mark.parametrize(
    ("pair", "line", "learned", "right"),
    [
        ("en-ko", "%s was paid", {"13 was paid": "13이 결제되었습니다"}, "%s이 결제되었습니다"),
        ("en-ja", "Tap <b>OK</b>", {'Tap "OK"': "「OK」をタップ"}, "<b>OK</b>をタップ"),
        ("en-zh", "Done. Pay.", {"Done.": "完成。", "Pay.": "支付。"}, "完成。支付。"),
        ("zh-en", "完成。支付。", {"完成。": "Done.", "支付。": "Pay."}, "Done. Pay."),
        ("zh-en", "三个文件", {"三个文件": "3 files"}, "3 files"),
        ("ja-en", "2026年3月14日", {"13年3月14日": "March 14, 13"}, "March 14, 2026"),
        ("de-en", "Am 3. Mai", {"Am 3. Mai": "On May 3rd"}, "On May 3rd"),
        ("en-es", "The 2nd item", {"The 2nd item": "El 2º artículo"}, "El 2º artículo"),
        ("fr-en", "Lot n° 5", {"Lot n° 5": "Batch No. 5"}, "Batch No. 5"),
        ("en-tr", "INVALID", {"Invalid": "Geçersiz"}, "GEÇERSİZ"),
        ("en-el", "EMPTY CART", {"Empty cart": "Άδειο καλάθι"}, "ΑΔΕΙΟ ΚΑΛΑΘΙ"),
    ],
)
def test_other_languages_keep_their_customs(pair, line, learned, right):
    model = Scripted(lambda shown: learned.get(shown, shown), *pair.split("-"))
    assert Engine(model).translate([line]) == [right]


def test_turkish_percentage_is_a_number():
    assert Engine(Scripted(str, "tr", "en")).translate(["%5 indirim"]) == ["5% indirim"]
    assert Engine(Scripted(str, "en", "tr")).translate(["5% of %1"]) == ["%5 of %1"]


def test_apostrophe_does_not_quote_a_brace():
    engine = Engine(Scripted(lambda line: line.replace("of ", "d'"), target="fr"))
    assert engine.translate(["Cart of {name}"]) == ["Cart d’{name}"]


def test_identifier_with_a_short_prefix_is_no_accelerator():
    engine = Engine(Scripted(lambda line: line.replace("Read", "Leer")))
    assert engine.translate(["Read r_debug", "bad n_x"]) == ["Leer r_debug", "bad n_x"]
    assert engine.model.calls[-1] == ["Read 13", "bad 13"]


def test_accelerator_follows_a_label_that_has_no_letter_to_type():
    assert Engine(Scripted(lambda _: "保存...", target="ja")).translate(["&Save..."]) == [
        "保存(&S)..."
    ]


def test_glossary_and_kept_terms():
    glossary = {
        "cart": "cesta",
        "red cart": "vagón",
        "IT": "TI",
        "US": "EE. UU.",
        "order": "pedido",
    }
    engine = dictionary_engine(glossary=glossary, keep=["Save It", "file 2"])
    right = {
        "Carts in a Red Cart": "Cestas en un vagón",
        "Contact us in the US with it or IT": "Contacte nos en el EE. UU. con lo o TI",
        "CONTACT US WITH A CART": "CONTACTE NOS CON UN CESTA",
        "Open Save It and save it": "Abrir Save It y guardar lo",
        "See File 2 and order_id": "Ver File 2 y order_id",
        "Cart": "Cesta",
        "RED CARTS": "VAGONES",
        "OPEN SAVE IT": "ABRIR SAVE IT",
        "Pay in the US.": "Pagar en el EE. UU.",
    }
    assert engine.translate(list(right)) == list(right.values())


def test_model_may_inflect_a_term():
    engine = Engine(Scripted(lambda _: "Die roten Körbe", target="de"), {"red": "rot"})
    assert engine.translate(["The red baskets"]) == ["Die roten Körbe"]


def test_memory_gives_lines_and_sentences_unless_they_break_placeholders():
    pairs = [("Your cart.", "Tu\xa0cesta."), ("Open %s", "Abre %d"), ("E&xit", "Sa&lir\n")]
    engine = dictionary_engine(memory=Memory.of(pairs))
    found = engine.details(["Your cart.", "E&xit", "Your cart. Done.", "Open %s"])
    assert [(t.text, t.origin) for t in found] == [
        *[("Tu\xa0cesta.", "memory"), ("Sa&lir", "memory")],
        *[("Tu\xa0cesta. Hecho.", "machine"), ("Abrir %s", "machine")],
    ]
    engine.memory.add("Done.", "Listo.")
    assert engine.details(["Your cart. Done."]) == [
        Translation("Tu\xa0cesta. Listo.", 100, "memory")
    ]


def test_nothing_is_lost_or_invented_by_the_worst_model():
    kept = [text for texts in SPANS.values() for text in texts]
    words = ["the", "red house", "Done.", "Why?", "(see it)", "a,", "NEW CART"] * 20
    rng = random.Random(0)
    lines = [" ".join(rng.choices(kept + words, k=rng.randrange(1, 9))) for _ in range(600)]
    plural = "{{n, plural, one {{# {}}} other {{{}}}}}"
    lines += [f"Pay {plural.format(*rng.choices(words, k=2))} now" for _ in range(40)]
    found = Engine(Scripted(vandal, known=SPANISH)).details(lines)
    in_turn = re.compile(r"%(?:s|zu|lld)\b|</?b>")
    for line, (output, *_) in zip(lines, found, strict=True):
        assert all(output.count(text) >= line.count(f" {text} ") for text in kept), (line, output)
        assert in_turn.findall(output) == in_turn.findall(line)
        marks = [Counter(re.findall(r"\d+|[%{}<>$&_*#\n]", text)) for text in (line, output)]
        assert marks[0] == marks[1], (line, output)
    fallbacks = Counter(translation.fallback for translation in found)
    assert min(fallbacks[name] for name in ("other hypothesis", "retried", "pieces")) > 2
    assert fallbacks["copied"] < 6


@pytest.mark.parametrize(
    "unit", ["word ", "End it. ", "x" * 250, "<b>an item</b> ", "{a, select, b {"]
)
def test_long_line_loses_nothing(unit):
    line = (unit * 100).strip()
    assert Engine(Scripted(str)).translate([line]) == [line]


def test_abbreviations_end_no_sentence():
    sentences = [
        "Prof. Li came, e.g. Monday, to the U.S. Senate.",
        "Max. Size is No. 4.",
        "Why not?",
    ]
    engine = Engine(Scripted(str))
    engine.translate([" ".join(sentences)])
    assert set(sentences) <= {sentence for call in engine.model.calls for sentence in call}


def test_each_round_is_one_call():
    engine = Engine(Scripted(lambda line: re.sub(r"[^a-z ]", "", line)))
    engine.translate([f"pay {n}00 for the {word}" for n in range(1, 9) for word in SPANISH])
    assert len(engine.model.calls) == 5


def test_stream_reads_only_a_block_ahead():
    lines = iter("abcde")
    assert next(Engine(Scripted(str.upper)).stream(lines, block_lines=2)) == "A"
    assert next(lines) == "c"


def test_threads_take_turns_at_the_model():
    inside = []

    def model(line):
        inside.append(line)
        time.sleep(0.001)
        return word_for_word(inside.pop(0)) if len(inside) == 1 else "clash"

    with ThreadPoolExecutor(4) as pool:
        found = pool.map(Engine(Scripted(model)).translate, [["cart"], ["file"]] * 10)
    assert list(found) == [["carro"], ["archivo"]] * 10


def test_calibration_learns_any_signal_and_is_stored_with_the_model(model, tmp_path):
    lines = [Translation("", signals={"one_word": n % 2, "new": n % 7}) for n in range(1400)]
    calibration = Calibration.fit(lines, [20 + 50 * (n % 2) + 2 * (n % 7) for n in range(1400)])
    assert [calibration.apply(line).confidence for line in lines[:3]] == pytest.approx(
        [20, 72, 24], abs=1
    )
    model.save(tmp_path)
    assert load_translator(tmp_path).calibration == Calibration()
    calibration.save(tmp_path)
    assert load_translator(tmp_path).calibration == calibration
    (tmp_path / "confidence.json").write_text('{"format_version": 99}')
    with pytest.raises(InputError, match="upgrade"):
        load_translator(tmp_path)


def test_details_are_written_and_fallbacks_counted(tmp_path, caplog):
    engine, lines = Engine(Scripted(lambda _: "hola")), ["hello", "hello %s", ""]
    with caplog.at_level(logging.INFO):
        write_translation(engine, lines, 3, tmp_path / "out", None, tmp_path / "details")
    assert read_details(tmp_path / "details") == engine.details(lines)
    assert "Fallbacks: none 2, pieces 1" in caplog.text


def test_slow_model_still_logs_progress(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr("mtadapt.engine.corpora.SECONDS_BETWEEN_LINES", 0.001)

    def slow(line):
        for _ in range(5000):
            if "Translating lines 1 to 1 of 1" in caplog.text:
                return "logged"
            time.sleep(0.001)
        return "silent"

    with caplog.at_level(logging.INFO):
        write_translation(Engine(Scripted(slow)), ["hello"], 1, tmp_path / "out", None)
    assert (tmp_path / "out").read_text() == "logged\n"
