"""The report's conclusion, in plain sentences."""

import math
from collections.abc import Iterator

from mtadapt.metrics.significance import SIGNIFICANCE_LEVEL, Estimate
from mtadapt.report.findings import GENERAL_MODEL, REFERENCE, Findings
from mtadapt.text.faults import Fault
from mtadapt.text.languages import base_of

_LIMITED = "nmt+limit"

# Rules of thumb. Where a character is a syllable or a word, equally good text has a lower chrF.
_LEAST_CHRF, _LEAST_CHRF_BY_LANGUAGE = 45, {"ja": 25, "ko": 25, "zh": 25}
_MOST_EXTRA_FAULTS = 0.1  # The share of lines with one fault, beyond the references' share.
_SURE = 55
_CHANGES = [fault for fault in Fault if fault.endswith(("lost", "invented"))]


def verdict(findings: Findings) -> list[str]:
    """A headline, then its grounds."""
    objections = list(_objections(findings))
    return [
        f"{findings.shipped} is not fit to use." if objections else _headline(findings),
        *objections,
        _choice(findings),
        *_test_scores(findings),
        *_general_scores(findings),
        *_memory(findings),
        *_review(findings),
    ]


def _headline(findings: Findings) -> str:
    shipped = findings.shipped
    if not findings.trial.comparison:
        return f"Built {shipped}, but its quality is not known: there is no test set."
    if shipped == GENERAL_MODEL:
        return f"Ship {shipped}, the general model."
    if gain := _gain(findings):
        return f"Ship {shipped}: {gain.score:+.1f} BLEU over the general model."
    return f"Ship {shipped}: {findings.value('bleu'):.1f} BLEU on new text."


def _objections(findings: Findings) -> Iterator[str]:
    trial, shipped = findings.trial, findings.shipped
    if trial.comparison:
        where, chrf = "test", findings.value("chrf")
    else:
        where, chrf = "dev", findings.value("dev_chrf") if findings.has_own_dev else math.nan
    least = _LEAST_CHRF_BY_LANGUAGE.get(base_of(findings.languages.target), _LEAST_CHRF)
    if chrf < least:
        yield (
            f"Its chrF on the {where} set is {chrf:.1f}. Below about {least}, expect to rewrite "
            "most lines. Start from a pretrained model, or add translated pairs of the domain."
        )
    gains = (_gain(findings, metric) for metric in ("bleu", "chrf"))
    if all(gain and gain.score < 0 and gain.p_value < SIGNIFICANCE_LEVEL for gain in gains):
        yield f"It is worse on the test set than the general model, {GENERAL_MODEL}."
    if trial.matches and trial.matches.closest["chrf"] > chrf:
        yield "Taking each line's closest match from the memory gives a better chrF."
    for fault in Fault:
        counts = trial.faults[str(fault)]
        if counts[shipped] - counts.get(REFERENCE, 0) > _MOST_EXTRA_FAULTS * len(trial.source):
            yield f'{counts[shipped] / len(trial.source):.0%} of its lines are marked "{fault}".'


def _gain(findings: Findings, metric: str = "bleu") -> Estimate | None:
    """Of the shipped system over the general model, if both were scored."""
    comparison = findings.trial.comparison
    if not comparison or GENERAL_MODEL not in comparison.systems:
        return None
    estimates = comparison.estimates[metric]
    return estimates[findings.shipped] - estimates[GENERAL_MODEL]


def _choice(findings: Findings) -> str:
    if not findings.has_own_dev:
        return (
            "It was not chosen by measurement, as the domain has no dev set: it is the system "
            "that learned from the most of what was given. Nor is its confidence calibrated on "
            "the domain."
        )
    return (
        "Of the systems that fit in one folder, it did best on the dev set, by BLEU "
        f"({findings.value('dev_bleu'):.1f}) and chrF ({findings.value('dev_chrf'):.1f}) together, "
        "allowing for any tuning on that set."
    )


def _test_scores(findings: Findings) -> Iterator[str]:
    if not findings.trial.comparison:
        yield (
            "Without test pairs, no score on unseen text of the domain can be given, nor a gain "
            "from adaptation. A few hundred translated lines, given as a test set, would show both."
        )
        return
    value = findings.value
    scores = f"On the test set it scores {value('bleu'):.1f} BLEU and {value('chrf'):.1f} chrF"
    gain = _gain(findings)
    if not gain or findings.shipped == GENERAL_MODEL:
        yield f"{scores}."
        return
    if gain.p_value >= SIGNIFICANCE_LEVEL:
        reading = "a difference which could be chance"
    else:
        reading = "a significant gain" if gain.score > 0 else "a significant loss"
    low, high = gain.interval
    yield (
        f"{scores}, against {value('bleu', GENERAL_MODEL):.1f} and "
        f"{value('chrf', GENERAL_MODEL):.1f} for {GENERAL_MODEL}. In BLEU that is {reading} (95% "
        f"interval {low:+.1f} to {high:+.1f}, p = {gain.p_value:.3f})."
    )
    if _LIMITED in findings.table.index and findings.shipped != _LIMITED:
        limited = value("bleu", _LIMITED)
        yield f"A tighter length limit alone gives the general model {limited:.1f} BLEU."


def _general_scores(findings: Findings) -> Iterator[str]:
    table = findings.table
    if GENERAL_MODEL not in table.index:
        yield "It has seen no general text, so expect little of it outside the domain."
        return
    if "model" in table:
        name, revision = table.loc[GENERAL_MODEL, ["model", "revision"]]
        yield f"{GENERAL_MODEL} is {name}, at revision {revision}."
    before, after = findings.value("general_bleu", GENERAL_MODEL), findings.value("general_bleu")
    if findings.shipped == GENERAL_MODEL:
        return
    if math.isnan(after):
        yield "What it loses on general text is unknown, as there is no general test set."
    else:
        yield (
            f"On general text it {'loses' if after < before else 'gains'} "
            f"{abs(after - before):.1f} BLEU, from {before:.1f} to {after:.1f}."
        )


def _memory(findings: Findings) -> Iterator[str]:
    if not (matches := findings.trial.matches):
        return
    if matches.exact is None or not matches.given:
        yield "The test lines were picked to have no exact match in the memory."
    else:
        yield (
            f"{matches.exact / matches.given:.1%} of the test lines ({matches.exact:,} of "
            f"{matches.given:,}) have an exact match in the memory, and so were not scored."
        )
    yield (
        f"The closest match alone scores {matches.closest['bleu']:.1f} BLEU and "
        f"{matches.closest['chrf']:.1f} chrF."
    )


def _review(findings: Findings) -> Iterator[str]:
    trial = findings.trial
    if not trial.source:
        return
    lines = len(trial.source)
    changes = trial.faults[list(map(str, _CHANGES))].sum(axis="columns")
    yield (
        f"Figures or placeholders lost or invented: {changes[findings.shipped]:,}"
        + (f", against {changes[REFERENCE]:,} in the references." if trial.comparison else ".")
    )
    doubtful = sum(t.confidence < _SURE or bool(t.warnings) for t in trial.shipped)
    yield (
        f"Of {lines:,} {'test lines' if trial.comparison else 'lines of the domain'}, "
        f"{doubtful / lines:.0%} have a warning or a confidence below {_SURE}; review those first."
    )
