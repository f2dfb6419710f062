"""Which systems and rounds an experiment has, and what they read. Snakemake plays no part."""

import subprocess
import sys
from importlib.util import find_spec

import pytest

from mtadapt.base.errors import InputError
from mtadapt.base.lines import write_lines
from mtadapt.config.experiment import Experiment
from mtadapt.models.memory.corrections import Corrections
from mtadapt.pipeline import stages, versions
from mtadapt.pipeline.checks import check_scored
from mtadapt.pipeline.joining import combination_inputs, memory_phrase_inputs
from mtadapt.pipeline.plan import Plan
from mtadapt.pipeline.reporting import candidates

OWN, PRETRAINED = {"train": "general.tmx"}, {"model": "some/model"}
POOLS = {"source": "pool.en", "target": "pool.es"}
SCORED = {"test": "test.tmx", "dev": "dev.tmx"}
SAMPLE, MEMORY = {"sample": "sample.en"}, {"memory": "memory.tmx"}


def plan_of(general=OWN, pool=POOLS, domain=SCORED | SAMPLE, **sections):
    config = {"results": ".", "languages": {"source": "en", "target": "es"}, "general": general}
    config |= {"pool": pool, "domains": {"shop": domain}, "ensemble": {"members": 1}}
    return Plan(Experiment.parse(config | sections))["shop"]


@pytest.mark.parametrize(
    ("plan", "systems"),
    [
        (plan_of(), "nmt nmt+limit nmt+synthetic adapted phrase phrase+domain combined"),
        (
            plan_of(ensemble={"members": 2}, phrase={"enabled": False}),
            "nmt nmt+limit ensemble nmt+synthetic ensemble+synthetic adapted phrase+domain "
            "combined",
        ),
        (plan_of(PRETRAINED), "nmt nmt+synthetic adapted phrase+domain combined"),
        (
            plan_of(PRETRAINED, {}, SCORED | MEMORY),
            "nmt adapted+memory phrase+memory nmt+phrase+memory combined+memory",
        ),
        (plan_of({}, {}, SCORED | MEMORY), "nmt+memory phrase+memory combined+memory"),
    ],
)
def test_rows_follow_from_what_there_is(plan, systems):
    assert list(plan.systems) == systems.split()


def test_ensembles_list_their_members_and_are_never_shipped():
    plan = plan_of(ensemble={"members": 2})
    assert plan.models("ensemble") == ["general/models/1", "general/models/2"]
    assert plan.models("ensemble+synthetic") == ["shop/models/1", "shop/models/2"]
    assert all(len(plan.models(name)) == 1 for name in candidates(plan))


def test_only_our_own_networks_get_the_tight_length_limit():
    assert "length_limit" in plan_of().search("adapted")
    assert "length_limit" not in plan_of().search("nmt")
    assert "length_limit" not in plan_of(PRETRAINED).search("adapted")
    assert plan_of().search("phrase") is None


def test_teachers_alternate_and_the_last_translates_forward():
    teaching = plan_of(adaptation={"rounds": 3}).teaching
    assert [tuple(teaching.round_inputs(n).values()) for n in "123"] == [
        (["shop/models/teacher1"], "shop/selected/source.txt"),
        (["shop/models/teacher2"], "shop/selected/target.txt"),
        (["shop/models/phrase+domain"], "shop/selected/source.txt"),
    ]
    assert teaching.teacher_languages("teacher2") == {"source": "es", "target": "en"}
    assert teaching.teacher_inputs("teacher2") == {
        "general": ["general/train/target.txt", "general/train/source.txt"],
        "source_text": "shop/selected/target.txt",
        "target_text": "shop/selected/source.txt",
        "synthetic": ["shop/rounds/1.txt", "shop/selected/source.txt"],
        "dev": ["shop/dev/reference.txt", "shop/dev/source.txt"],
    }
    assert teaching.lessons == {
        "back_translated": ["shop/rounds/2.txt", "shop/selected/target.txt"],
        "translated": ["shop/selected/source.txt", "shop/rounds/3.txt"],
    }


def test_without_target_text_there_is_one_round_on_the_sample():
    teaching = plan_of(pool={}).teaching
    assert teaching.pool("source") == "shop/sample/source.txt"
    assert teaching.lessons == {"translated": ["shop/selected/source.txt", "shop/rounds/1.txt"]}


def test_general_dev_set_never_tunes_a_domain_language_model():
    teaching = plan_of(domain={"test": "test.tmx"} | SAMPLE).teaching
    assert "dev" not in teaching.teacher_inputs("phrase+domain")


@pytest.mark.parametrize(
    ("general", "back_translator"),
    [
        (PRETRAINED, "shop/models/teacher2"),
        (PRETRAINED | {"reverse_model": "some/other"}, "general/models/reverse"),
    ],
)
def test_pretrained_model_goes_first_and_learns_from_back_translations(general, back_translator):
    teaching = plan_of(general).teaching
    models = [teaching.round_inputs(number)["models"] for number in "12"]
    assert models == [["general/models/1"], [back_translator]]
    assert list(teaching.lessons) == ["back_translated"]


def test_pretrained_model_needs_no_general_text():
    teaching = plan_of(PRETRAINED, {"target": "pool.es"}).teaching
    assert teaching.general_pairs == ["shop/selected/source.txt", "shop/rounds/1.txt"]
    assert plan_of(PRETRAINED, {}, SCORED | MEMORY).parent("adapted+memory") == "general/models/1"


def test_sides_of_a_memory_stand_in_for_missing_pools():
    teaching = plan_of(pool={"target": "pool.es"}, domain=SCORED | MEMORY).teaching
    assert (teaching.pool("source"), teaching.method("source")) == (
        "shop/pool/source.txt",
        "random",
    )
    assert (teaching.pool("target"), teaching.method("target")) == ("pool/target.txt", "classifier")
    assert teaching.guide("target") == "shop/pool/target.txt"


def test_with_nothing_to_choose_by_the_adapted_model_is_shipped():
    assert candidates(plan_of(domain=SAMPLE)) == ["combined"]
    assert plan_of(PRETRAINED, domain=SAMPLE).dev == {}


@pytest.mark.parametrize(
    ("general", "pool", "inputs"),
    [
        (OWN, POOLS, "general dev target_text synthetic"),
        (OWN, {}, "general dev"),
        (PRETRAINED, POOLS, "dev target_text"),
        ({}, {}, "dev"),
    ],
)
def test_phrases_of_a_memory_wait_only_for_what_is_worth_it(general, pool, inputs):
    assert list(memory_phrase_inputs(plan_of(general, pool, SCORED | MEMORY))) == inputs.split()


def test_first_combination_with_a_pretrained_model_needs_no_fine_tuning():
    assert combination_inputs(plan_of(PRETRAINED, {}, SCORED | MEMORY), "nmt+phrase+memory") == {
        "phrase": "shop/models/phrase+memory",
        "network": "general/models/1",
        "dev": ["shop/dev/source.txt", "shop/dev/reference.txt"],
    }


@pytest.mark.skipif(bool(find_spec("MeCab")), reason="the Japanese tokeniser is installed")
def test_language_that_cannot_be_scored_fails_the_early_check(tmp_path):
    with pytest.raises(InputError, match=r"sacrebleu\[ja\]"):
        check_scored(texts=[], language="ja", synonyms=None, passed=tmp_path / "passed")


def test_memory_goes_on_from_adapted_only_if_there_is_other_text():
    assert plan_of(domain=SCORED | MEMORY).parent("adapted+memory") == "shop/models/adapted"
    assert plan_of(OWN, {}, SCORED | MEMORY).parent("adapted+memory") == "general/models/1"


def test_enough_corrections_of_unscored_lines_make_a_memory(tmp_path):
    pairs = [(f"line {number}", f"línea {number}") for number in range(100)]
    Corrections(tmp_path / "shop").learn(pairs)
    plan = plan_of(results=str(tmp_path))
    assert "combined+memory" in plan.systems
    assert plan.real_pairs[0] == str(tmp_path / "shop/corrected/source.txt")
    write_lines(tmp_path / "shop/test/source.txt", ["line 7"])
    assert "combined+memory" not in plan_of(results=str(tmp_path)).systems


def test_outside_system_cannot_take_the_name_of_a_row():
    with pytest.raises(InputError, match="uses the name `phrase`"):
        plan_of(domain=SCORED | SAMPLE | {"outside_systems": {"phrase": "moses.es"}})


def test_every_stage_finds_its_function():
    found = [stage for stage in vars(stages).values() if isinstance(stage, stages.Stage)]
    assert found and all(callable(stage.load()) for stage in found)


def test_planning_imports_nothing_heavy():
    modules = ", ".join(f"mtadapt.pipeline.{m}" for m in ("reporting", "stages", "machine", "job"))
    check = f"import sys, {modules}; sys.exit(bool({{'torch', 'numba'}} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_code_version_follows_the_packages_that_it_covers(tmp_path, monkeypatch):
    monkeypatch.setattr(versions, "PACKAGE", tmp_path)

    def version_after_writing(name):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
        return versions.code_version(without=["report"])

    first = version_after_writing("engine/engine.py")
    assert version_after_writing("report/page.py") == first
    assert version_after_writing("engine/__pycache__/engine.pyc") == first
    assert version_after_writing("models/phrase/decoder.py") != first
