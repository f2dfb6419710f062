"""What the systems that join several sources of knowledge are made from."""

import shlex

from mtadapt.pipeline.plan import DomainPlan, present
from mtadapt.pipeline.rounds import LAST_TEACHER
from mtadapt.pipeline.systems import Has
from mtadapt.pipeline.teaching import Inputs


def memory_phrase_inputs(domain: DomainPlan) -> Inputs:
    """`phrase+memory` is the first usable model, so it never waits for a pretrained one's text."""
    files = present(general=domain.general.real_pairs, dev=domain.own_dev)
    if domain.general.pool_parts("target"):
        files["target_text"] = domain.paths.selected(domain.name, "target")
        teacher = domain.teaching.teacher_inputs(LAST_TEACHER)
        if Has.OWN_MODEL in domain.has and "synthetic" in teacher:
            files["synthetic"] = teacher["synthetic"]
    return files


def combination_inputs(domain: DomainPlan, system: str) -> Inputs:
    (phrase,), (network,) = map(domain.models, domain.systems[system].joins)
    return present(phrase=phrase, network=network, dev=domain.own_dev)


def news(domain: DomainPlan, system: str) -> str | None:
    """Tells of a model that is ready long before the run ends."""
    if not domain.systems[system].comes_early:
        return None
    folder = shlex.quote(domain.models(system)[0])
    return f"A model is ready to use while the run goes on: mtadapt translate {folder}"
