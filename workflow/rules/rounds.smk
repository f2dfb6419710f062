# What each round of adaptation reads.
#
# Each round builds a phrase-based teacher, which translates the selected text of one language.
# The last round faces forward, and each learns from the translations of the one before. With no
# target-language pool there is one round.

HAS_TARGET_POOL = bool(pool_parts("target"))
ROUNDS = experiment.adaptation.rounds if HAS_TARGET_POOL else 1


def pool_of(domain, side):
    return results(f"pool/{side}.txt" if pool_parts(side) else f"{domain}/sample/source.txt")


def guide_of(domain, side):
    """A user has only source text, so its machine translation guides the other language."""
    name = f"{experiment.selection.guide}/source" if side == "source" else "selected/guide"
    return results(f"{domain}/{name}.txt")


def selected(domain, side):
    return results(f"{domain}/selected/{side}.txt")


def facing(round, sides):
    """The source and target of `sides`, swapped in a reverse round."""
    return sides[::-1] if (ROUNDS - int(round)) % 2 else sides


def round_text(domain, round):
    """The text that a round translates, then that of the other language."""
    return facing(round, [selected(domain, side) for side in ("source", "target")])


def round_pairs(domain, round):
    """A round's text and its translation."""
    return [round_text(domain, round)[0], results(f"{domain}/rounds/{round}.txt")]


def teacher_inputs(domain, round):
    source_text, target_text = round_text(domain, round)
    files = {"general": facing(round, bitext("general/train")), "source_text": source_text}
    if HAS_TARGET_POOL:
        files["target_text"] = target_text
    if round > 1:
        files["synthetic"] = round_pairs(domain, round - 1)[::-1]
    # On the general dev set, tuning would turn the domain's language model off.
    if experiment.domains[domain].dev or not HAS_TARGET_POOL:
        files["dev"] = facing(round, bitext(f"{domain}/dev"))
    return files


def teacher_name(round):
    return "phrase+domain" if int(round) == ROUNDS else f"teacher{round}"


def round_of(teacher):
    return next(round for round in range(1, ROUNDS + 1) if teacher_name(round) == teacher)


def teacher_languages(wildcards):
    codes = [experiment.languages.source, experiment.languages.target]
    return dict(zip(("source", "target"), facing(round_of(wildcards.teacher), codes)))


def synthetic_inputs(wildcards):
    files = {"translated": round_pairs(wildcards.domain, ROUNDS)}
    if ROUNDS > 1:
        files["back_translated"] = round_pairs(wildcards.domain, ROUNDS - 1)[::-1]
    return files
