"""The whole config."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from mtadapt.config.corpora import Domain, General, Languages, Pool
from mtadapt.config.section import Section
from mtadapt.config.stages import (
    AdaptationSettings,
    CleaningSettings,
    DecodingSettings,
    EnsembleSettings,
    EvaluationSettings,
    FineTuningSettings,
    HardwareSettings,
    NetworkSettings,
    PhraseSettings,
    SelectionSettings,
    SubwordSettings,
    TrainingSettings,
)

SHARED_FOLDERS = ("general", "pool", "downloads", "logs", "benchmarks")


def _check_folder_is_free(name: str) -> str:
    if name in SHARED_FOLDERS:
        raise ValueError(f"the results folder uses the name `{name}`, so a domain cannot")
    return name


DomainName = Annotated[str, Field(pattern=r"^\w[\w-]*$"), AfterValidator(_check_folder_is_free)]


class Experiment(Section):
    """One language pair, one general model, and any number of domains. With no domain, the
    report is `general/report.tsv`, on the general systems."""

    results: str = "results"
    """The folder for everything that the experiment makes."""
    data: str = "."
    """The folder at which relative corpus paths start."""
    languages: Languages
    general: General
    pool: Pool = Pool()
    domains: dict[DomainName, Domain] = Field(default={})
    cleaning: CleaningSettings = CleaningSettings()
    subwords: SubwordSettings = SubwordSettings()
    network: NetworkSettings = NetworkSettings()
    training: TrainingSettings = TrainingSettings()
    ensemble: EnsembleSettings = EnsembleSettings()
    phrase: PhraseSettings = PhraseSettings()
    selection: SelectionSettings = SelectionSettings()
    fine_tuning: FineTuningSettings = FineTuningSettings()
    adaptation: AdaptationSettings = AdaptationSettings()
    decoding: DecodingSettings = DecodingSettings()
    evaluation: EvaluationSettings = EvaluationSettings()
    hardware: HardwareSettings = HardwareSettings()

    @model_validator(mode="after")
    def _check_selection_has_text(self) -> Self:
        has_pool = self.pool.source or any(domain.corpus for domain in self.domains.values())
        for name, domain in self.domains.items():
            if domain.sample is None and (self.selection.guide == "sample" or not has_pool):
                raise ValueError(f"`domains.{name}.sample` is needed, as text to adapt to")
        return self

    @model_validator(mode="after")
    def _check_pretrained_model_has_text(self) -> Self:
        general = self.general
        if general.model and not self.domains:
            raise ValueError("`domains` is needed, as `general.model` is there to be adapted")
        if not (general.train or general.text or self.pool.source):
            raise ValueError("`general.text` is needed, so that the model does not forget")
        for name, domain in self.domains.items():
            if domain.dev is None and not general.has("dev"):
                raise ValueError(f"`domains.{name}.dev` is needed, to choose the model to ship")
        return self
