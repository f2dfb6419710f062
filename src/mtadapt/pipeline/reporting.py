"""Which systems a domain may ship, and the files that its report draws on."""

from typing import Any

from mtadapt.pipeline.paths import GENERAL
from mtadapt.pipeline.plan import DomainPlan, present
from mtadapt.pipeline.systems import Has
from mtadapt.pipeline.teaching import Inputs


def translations(domain: DomainPlan, split: str, systems: list[str]) -> list[str]:
    return [domain.paths.translation(domain.name, split, system) for system in systems]


def details(domain: DomainPlan, split: str, systems: list[str]) -> list[str]:
    return [domain.paths.details(domain.name, split, system) for system in systems]


def candidates(domain: DomainPlan) -> list[str]:
    """The systems that may be shipped: those that are one folder."""
    systems = [system for system in domain.systems.values() if not system.is_ensemble]
    if not domain.has_dev:
        # General text would favour the general model, so take what learned from the most.
        systems.sort(key=lambda s: (Has.MEMORY in s.needs, not s.is_general, bool(s.joins)))
        return [systems[-1].name]
    return [system.name for system in systems]


def tuned(domain: DomainPlan) -> list[str]:
    """Those whose weights were fitted to the dev set that chooses among them."""
    fitted = (name for name, system in domain.systems.items() if not system.is_network)
    return [name for name in fitted if domain.owner(name) == domain.name]


def ship_inputs(domain: DomainPlan) -> Inputs:
    names = candidates(domain)
    files: Inputs = {"models": [domain.models(name)[0] for name in names]}
    if domain.dev:
        files["details"] = details(domain, "dev", names)
        files["reference"] = domain.paths.translation(domain.name, "dev", "reference")
    return files | present(memory=_pairs(domain, "memory"), set_aside=_pairs(domain, "set-aside"))


def _pairs(domain: DomainPlan, folder: str) -> list[str]:
    return domain.paths.bitext(f"{domain.name}/{folder}") if Has.MEMORY in domain.has else []


def report_inputs(domain: DomainPlan) -> Inputs:
    paths, systems = domain.paths, list(domain.systems)
    files: Inputs = {"source": _text_to_show(domain)}
    if domain.has_test:
        outside = domain.settings.outside_systems
        files["test"] = translations(domain, "test", ["reference", *systems, *outside])
        files["details"] = details(domain, "test", systems)
        if domain.settings.memory:
            files["memory"] = _pairs(domain, "memory")
    if domain.dev:
        files["dev"] = translations(domain, "dev", ["reference", *systems])
    if domain.experiment.general.has("test"):
        files["general"] = [
            paths.translation(GENERAL, "test", "reference"),
            *(_on_general_text(domain, system) for system in systems),
        ]
    if Has.PRETRAINED_MODEL in domain.has:
        files["pretrained"] = domain.general.model
    return files


def _text_to_show(domain: DomainPlan) -> str:
    """The test set's source, or else the best source text that the domain has."""
    if domain.has_test or domain.has_dev:
        return domain.paths.source(domain.name, "test" if domain.has_test else "dev")
    if Has.TEXT in domain.has and "source" in domain.teaching.sides:
        return domain.paths.selected(domain.name, "source")
    return domain.paths.source(domain.name, "sample")


def _on_general_text(domain: DomainPlan, system: str) -> str:
    """All domains share the general systems' translations of it."""
    owner = domain.owner(system)
    return domain.paths.translation(owner, "test" if owner == GENERAL else GENERAL, system)


def guides(domain: DomainPlan) -> dict[str, str]:
    """The text that guided each adapted system's selection."""
    adapted = [name for name, system in domain.systems.items() if not system.is_general]
    guide = domain.experiment.selection.guide
    return dict.fromkeys(adapted, guide) if Has.TEXT in domain.has else {}


def provenance(domain: DomainPlan) -> dict[str, Any]:
    """The files that tell how the systems were made."""
    paths, name, general = domain.paths, domain.name, domain.general
    counts = ["general/own/counts.tsv", f"{name}/general-pairs/counts.tsv"] if general.text else []
    counts += dict.fromkeys(["general/counts.tsv", f"{name}/counts.tsv"])
    selections = {}
    if Has.TEXT in domain.has:
        sides = domain.teaching.sides
        counts += [
            *(f"pool/{side}.counts.tsv" for side in sides if general.pool_parts(side)),
            f"{name}/synthetic/selected.counts.tsv",
            f"{name}/synthetic/counts.tsv",
            *(f"{name}/selected/{side}.counts.tsv" for side in sides),
            f"{name}/adapted/counts.tsv",
        ]
        selections = {
            "For the paper's method": paths.file(f"{name}/synthetic/selected.txt"),
            "For the adapted system": paths.selected(name, sides[-1]),
        }
    return {
        "general_curves": {f"model {m}": paths.curve(GENERAL, m) for m in general.trained},
        "tuning_curves": {
            system.name: paths.curve(name, system.model or system.name)
            for system in domain.systems.values()
            if system.is_network and not (system.is_general or system.is_ensemble)
        },
        "selections": selections,
        "counts": list(map(paths.file, counts)),
    }


def provenance_files(domain: DomainPlan) -> list[str]:
    groups = provenance(domain).values()
    return [path for g in groups for path in (g.values() if isinstance(g, dict) else g)]


def thesaurus(domain: DomainPlan) -> str | None:
    name = domain.experiment.evaluation.synonyms
    return name and domain.general.sources.local_file(name, "evaluation.synonyms")


def outside_file(domain: DomainPlan, system: str) -> str:
    key = f"domains.{domain.name}.outside_systems.{system}"
    return domain.general.sources.local_file(domain.settings.outside_systems[system], key)
