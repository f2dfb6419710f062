import json

import jsonschema
import pytest
import yaml
from conftest import ROOT

from mtadapt.base.errors import InputError
from mtadapt.config.experiment import Experiment
from mtadapt.config.reference import json_schema, reference_page

PAIRS = {"source": "a.en", "target": "a.es"}
MINIMAL = {
    "languages": {"source": "en", "target": "es"},
    "general": {"train": PAIRS},
    "pool": {"source": "pool.en"},
    "domains": {"shop": {"test": PAIRS, "sample": "sample.en"}},
}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"trainig": {}}, "unknown key `trainig`; did you mean `training`?"),
        ({"training": {"epoch": 3}}, "unknown key `training.epoch`; did you mean `epochs`?"),
        ({"training": {"epochs": 0}}, "`training.epochs`: input should be greater than 0."),
        ({"general": {}}, "give `general.train`, a pretrained `general.model`, or a `memory`"),
        ({"adaptation": {"back_translator": "phrase"}}, "delete the key `back_translator`"),
        ({"general": {"train": {"source": "a"}}}, "needs the key `general.train.0.target`."),
        ({"general": {"train": {"wheel": "django"}}}, "at `general.train.0.wheel`"),
        ({"pool": {"source": {"url": "https://example.org/a"}}}, "`url` and `sha256` go together"),
        ({"domains": {"shop": {"test": PAIRS}}}, "`domains.shop.sample` is needed"),
        ({"domains": {"shop": {"test": 5}}}, "`domains.shop`: `test` is a number of lines"),
        ({"general": {"model": "a/b"}}, "`domains.shop.dev` is needed"),
        ({"general": {"model": "=a"}}, "wrong at `general.model.name`"),
        ({"general": {"model": "a/b"}, "domains": {}}, "`domains` is needed"),
        ({"domains": {"general": {"test": PAIRS}}}, "uses the name `general`"),
        ({"domains": {"../up": {"test": PAIRS}}}, "at `domains.../up`"),
    ],
)
def test_a_fault_is_one_sentence_that_names_the_key(change, message):
    with pytest.raises(InputError) as error:
        Experiment.parse(MINIMAL | change)
    assert message in str(error.value)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize("path", [ROOT / "config.yaml", *ROOT.glob("workflow/experiments/*.yaml")])
def test_shipped_experiments_are_valid_and_fit_the_schema(path):
    values = yaml.safe_load(path.read_bytes())
    assert Experiment.parse(values).domains.keys() == values.get("domains", {}).keys()
    jsonschema.validate(values, json.loads(json_schema()))


def test_size_from_the_command_line_is_a_number_and_not_a_file():
    config = MINIMAL | {"general": {"train": PAIRS, "dev": "30"}}
    assert Experiment.parse(config).general.dev == 30


def test_reference_and_schema_are_current():
    assert (ROOT / "docs/configuration.md").read_text() == reference_page(), "run `make docs`"
    assert (ROOT / "workflow/config.schema.json").read_text() == json_schema(), "run `make docs`"
