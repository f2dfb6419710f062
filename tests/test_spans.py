from itertools import product

import pytest
from conftest import LANGUAGES

from mtadapt.config.corpora import Languages
from mtadapt.text.faults import Fault, faults_of
from mtadapt.text.inflection import plural_of
from mtadapt.text.spans import Found, Kind, find_spans

SPANS = {
    Kind.PLACEHOLDER: [
        *("%s", "%zu", "%lld", "%.*s", "%-10s", "%02d", "%5.2f", "%(name)s", "%1$s", "%1$@", "%m"),
        *("%1", "%12", "%L3", "%n", "%%", "%customer%", "%#@items@", "%{name}", "%<count>d"),
        *("#{x}", "%'d", "% d", "'{'", r"\(name)", "*|FNAME|*", "$@", "$?"),
        *("%04lo", "%2zu", "%3c", "%10p", "%6.*g", "%5.f", "%Zd"),
        *("{}", "{0}", "{name!r}", "{0:MMM d, yyyy}", "{1,-10:N2}", "{total, number, currency}"),
        *("{x:{width}}", "{{ user.name }}", "{% if x %}", "{ $name }", "{ -brand }", "${total}"),
        *("$user", "$USER_NAME$", "$(cmd)", ":attribute", "[[name]]", "__site__", "[store_name]"),
        *("[X4X]", "<%= name %>", "&amp;", "&Eacute;", "&#8230;"),
    ],
    Kind.TAG: ["<b>", "</b>", '<a href="/a b. C>">', "<inline-1/>", "<0>", "<Enter>", "**", "[/b]"],
    Kind.BREAK: ["<br/>", "</li>", r"\n"],
    Kind.CODE: [
        *(
            "`shop update --all`",
            "<code>a b</code>",
            "https://example.org/a?b=1&c=2",
            "me@example.org",
        ),
        *(
            "/var/log/app",
            "~/.config/app",
            "docs/returns.md",
            "refs/tags/",
            r"C:\Program Files\App\new.exe",
        ),
        *("--dry-run", "-v", "--level=high", "--color[=WHEN]"),
    ],
    Kind.NAME: [
        *("settings_local.py", "*.txt", ".gitignore", "main.c", "example.com", "user_id", "open()"),
        *("XJ-900", "A4", "RTX4090Ti", "mp3", "PayPal", "AT&T", "C++", "Ctrl+S", "@alice"),
        *("O'Brien", "YYYY-MM-DD", "dd/MM/yyyy", "2.10.3-beta.1"),
    ],
    Kind.FIGURE: [
        *("$1,299.99", "€89,90", "-5 °C", "15%", "2026-03-14", "12/05/2026", "10:30", "555-0142"),
        *("0.25 mg", "128 GB", "250 EUR", "US$5", "1 000 000", "5 mg/kg", "2nd", ".5"),
        *("5:30 PM", "11:59 pm", "12 fl oz", "15.6″"),
    ],
    Kind.SYMBOL: ["→", "©", "👩‍👩‍👧", "🇪🇸", "½"],
}


@pytest.mark.parametrize("kind", SPANS)
def test_each_example_is_one_span_of_its_kind(kind):
    for text in SPANS[kind]:
        line = f"See {text} now."
        assert [(line[s.start : s.end], s.kind) for s in find_spans(line)] == [(text, kind)]


def test_every_printf_directive_is_one_placeholder():
    parts = ["", "2$"], ["", "-", "0", "#"], ["", "4", "12", "*"], ["", ".2", ".*"], ["", "l", "z"]
    for directive in map("".join, product("%", *parts, "douxEfgcsp")):
        assert find_spans(f"a {directive} b") == (Found(2, 2 + len(directive), Kind.PLACEHOLDER),)


def test_prose_has_no_spans():
    lines = [
        "Shipping & returns",
        "and/or, e.g. the U.S.",
        "Stealing [kleptomania]",
        "Note: wait...",
    ]
    assert not any(map(find_spans, [*lines, "Item(s) - well-known", "Don&#39;t"]))


@pytest.mark.parametrize(
    ("source", "translation", "faults"),
    [
        ("It costs $1,299.99 now", "Cuesta 1.299,99 $ ahora", []),
        ("It costs $1,299.99 now", "Cuesta $1,29.99 ahora", ["figure lost", "figure invented"]),
        ("It costs $5 now", "Cuesta 5 € ahora", ["figure lost", "figure invented"]),
        ("It is -5 outside", "Hace 5 afuera", ["figure lost", "figure invented"]),
        ("Burns of 40-49%", "Quemaduras del 40 al 49 %", []),
        ("Add two items", "Añadir 2 artículos", []),
        ("Add two items", "Añadir 3 artículos", ["figure invented"]),
        ("Add an item", "Añadir 1 artículo", ["figure invented"]),
        (
            "Hi {name}, 50%off",
            "Hola {nombre}, 50% menos",
            ["placeholder lost", "placeholder invented"],
        ),
        ("Open /var/log now", "Abra /var/registro ya", ["placeholder lost"]),
        ("{n, plural, one {# a} other {# b}}", "{n, plural, one {# c} many {# d} other {# d}}", []),
        ("{n, plural, other {# b}}", "{n, plural, otro {# d}}", ["placeholder lost"]),
        ("Your cart", "Your cart", ["untranslated"]),
        ("Your cart", "Su carrito carrito", ["repeated"]),
        ("Your order has been paid in full", "Su pedido", ["probably omitted"]),
        ("It was paid today. Thank you.", "Ha sido pagado hoy mismo.", ["probably omitted"]),
        ("", "", []),
    ],
)
def test_faults_are_named(source, translation, faults):
    assert faults_of(source, translation, LANGUAGES) == list(map(Fault, faults))


def test_figures_follow_the_target_language():
    assert not faults_of("Save 5% now", "Şimdi %5 kazanın", Languages(source="en", target="tr"))
    assert not faults_of("In March", "3月に", Languages(source="en", target="ja"))


def test_plurals_of_terms():
    assert [
        plural_of(term, "en") for term in ("gift box", "category", "SKU", "shelf", "child")
    ] == [*("gift boxes", "categories", "SKUs", "shelves", "children")]
    assert [plural_of(term, "es") for term in ("cupón digital", "cesta de la compra", "IVA")] == [
        *("cupones digitales", "cestas de la compra", "IVA")
    ]
    assert plural_of("Korb", "de") is None
