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

    results: Annotated[str, Field(pattern=r"^[^{}]+$")] = "results"
    """The folder for everything that the experiment makes. Its name may not hold braces."""
    data: str = "."
    """The folder at which relative corpus paths start."""
    languages: Languages
    general: General = General()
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
    def _check_there_is_text_to_learn_from(self) -> Self:
        general, domains = self.general, self.domains.values()
        if general.model and not domains:
            raise ValueError("`domains` is needed, as `general.model` is there to be adapted")
        if not (general.train or general.model or (domains and all(d.memory for d in domains))):
            raise ValueError(
                "give `general.train`, a pretrained `general.model`, or a `memory` in each domain"
            )
        return self

    @model_validator(mode="after")
    def _check_domains_have_their_sets(self) -> Self:
        is_guided_by_test = self.selection.guide == "test"
        has_pool = self.pool.source or any(domain.corpus for domain in self.domains.values())
        for name, domain in self.domains.items():
            if not (domain.sample or domain.memory or (is_guided_by_test and has_pool)):
                raise ValueError(f"`domains.{name}.sample` is needed, as text to adapt to")
            if is_guided_by_test and not domain.test:
                raise ValueError(f"`domains.{name}.test` is needed, as it guides selection")
            has_general_model = self.general.train or self.general.model
            may_lack_dev = has_general_model and (self.general.has("dev") or not domain.test)
            if not (domain.dev or may_lack_dev):
                raise ValueError(f"`domains.{name}.dev` is needed, to choose the model to ship")
        return self
