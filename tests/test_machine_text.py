"""A machine's text never passes for a person's, and never takes the place of one."""

import json
import zipfile

import pytest
from conftest import LANGUAGES
from filling import Shouting, draft, filled, pairs_in

from mtadapt.base.errors import InputError
from mtadapt.config.corpora import Languages
from mtadapt.config.experiment import Experiment
from mtadapt.config.parts import File
from mtadapt.engine.fill import as_json_lines, fill_file
from mtadapt.formats.files import read_aligned, read_side
from mtadapt.formats.review_lists import review_list_of
from mtadapt.pipeline.general import GeneralPlan


def located(path):
    return File(path=str(path)), path


def pairs_of(source, target, languages=LANGUAGES):
    return list(filter(all, read_aligned([located(source), located(target)], languages)))


@pytest.fixture
def strings(tmp_path):
    """A source and its translation, of which a person made the first text and we the second."""
    source, target = tmp_path / "en.json", tmp_path / "es.json"
    source.write_text('{"a": "dog", "b": "a big cat"}')
    target.write_text('{"a": "perro"}')
    fill_file(Shouting(), located(source)[0], target)
    target.write_text(target.read_text().replace("A BIG CAT", "un gato"))
    review_list_of(target).write_text(
        review_list_of(target).read_text().replace("A BIG CAT", "un gato")
    )
    return source, target


def test_listed_text_is_neither_a_source_nor_monolingual_text(strings):
    source, target = strings
    assert pairs_of(target, source, Languages(source="es", target="en")) == [("perro", "dog")]
    assert list(read_side(*located(target), LANGUAGES, side=1)) == ["perro"]


def test_listed_text_stays_listed_when_its_key_is_renamed(strings):
    for path in strings:
        path.write_text(path.read_text().replace('"b"', '"pet"'))
    assert pairs_of(*strings) == [("dog", "perro")]


def test_confirming_a_listed_text_makes_a_pair_and_a_new_run(strings):
    memory = dict(zip(("source", "target"), map(str, strings), strict=True))
    config = {
        "languages": LANGUAGES.model_dump(),
        "domains": {"shop": {"memory": memory, "dev": 1}},
    }
    sources = GeneralPlan(Experiment.parse(config)).sources
    before = sources.digests("shop", "memory")
    review_list_of(strings[1]).write_text("")
    assert sources.digests("shop", "memory") != before
    assert pairs_of(*strings) == [("dog", "perro"), ("a big cat", "un gato")]


def test_zipped_strings_are_paired_by_key(tmp_path):
    for name, texts in {"en": {"a": "dog", "b": "cat"}, "es": {"b": "gato", "a": "perro"}}.items():
        with zipfile.ZipFile(tmp_path / f"{name}.zip", "w") as archive:
            archive.writestr(f"{name}.json", json.dumps(texts))
    assert pairs_of(tmp_path / "en.zip", tmp_path / "es.zip") == [("dog", "perro"), ("cat", "gato")]


def test_mark_in_a_table_counts_in_any_case():
    assert pairs_in("a.csv", "en,es,status\ndog,can,Needs review\n") == []


def test_details_are_no_corpus():
    assert pairs_in("a.jsonl", as_json_lines(draft("a.csv", "en,es\ndog,\n").records())) == []


def test_other_tools_machine_translations_are_no_pairs():
    unit = (
        '<tu {}><tuv xml:lang="en"><seg>dog</seg></tuv><tuv xml:lang="es"><seg>{}</seg></tuv></tu>'
    )
    units = unit.format('creationid="MT!" changeid="ana"', "perro")
    units += unit.format('creationid="MT!"', "can")
    assert pairs_in("a.tmx", f"<tmx><body>{units}</body></tmx>") == [("dog", "perro")]
    target = '<target state="translated" state-qualifier="leveraged-mt">can</target>'
    xliff = f"<xliff><file><trans-unit><source>dog</source>{target}</trans-unit></file></xliff>"
    assert pairs_in("a.xlf", xliff) == []


@pytest.mark.parametrize(
    ("edit", "target"),
    [
        (lambda text: text.replace("DOG", "perro"), "es"),  # The mark is not yet cleared.
        (lambda text: text.replace("cheap", "dear"), "es"),
        (lambda text: text, "fr"),
    ],
)
def test_earlier_result_is_replaced_by_nothing_but_itself(edit, target):
    table = "en,note\ndog,cheap\n"
    result = filled("a.csv", table)
    assert filled("a.csv", table, existing=result) == result
    with pytest.raises(InputError, match="never overwritten"):
        filled("a.csv", table, target, existing=edit(result))


def test_confirmed_cell_is_read_without_its_guard_against_formulas():
    result = filled("a.csv", "en,es\n- dog,\n'-v' is wrong,'-v' está mal\n")
    confirmed = result.replace("needs review (es): confidence 70", "")
    assert pairs_in("a.csv", confirmed) == [("- dog", "- DOG"), ("'-v' is wrong", "'-v' está mal")]


def test_control_character_of_a_memory_does_not_reach_xml():
    class Remembering(Shouting):
        def change(self, text):
            return "el\x1b perro"

    xliff = "<xliff><file><trans-unit><source>dog</source></trans-unit></file></xliff>"
    assert ">el perro<" in filled("a.xlf", xliff, engine=Remembering)
