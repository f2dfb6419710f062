# What each round of adaptation reads.
#
# In each round a teacher translates the selected text of one language, and a phrase-based teacher
# learns from the round before. The last round faces forward. With no target-language pool it is
# the only one.
#
# A pretrained model translates better than a phrase-based teacher could. So it takes the first
# round itself, and learns only from the second, which back-translates.

HAS_TARGET_POOL = bool(pool_parts("target"))
ROUNDS = 1 if not HAS_TARGET_POOL else 2 if PRETRAINED else experiment.adaptation.rounds


def pool_of(domain, side):
    return results(f"pool/{side}.txt" if pool_parts(side) else f"{domain}/sample/source.txt")


def guide_of(domain, side):
    """A user has only source text, so its machine translation guides the other language."""
    name = f"{experiment.selection.guide}/source" if side == "source" else "selected/guide"
    return results(f"{domain}/{name}.txt")


def selected(domain, side):
    return results(f"{domain}/selected/{side}.txt")


def is_reverse(round):
    return int(round) == 2 if PRETRAINED else (ROUNDS - int(round)) % 2 == 1


def facing(round, sides):
    """The source and target of `sides`, swapped in a reverse round."""
    return sides[::-1] if is_reverse(round) else sides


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
    return "phrase+domain" if int(round) == ROUNDS and not PRETRAINED else f"teacher{round}"


def round_of(teacher):
    return next(round for round in range(1, ROUNDS + 1) if teacher_name(round) == teacher)


def published_teacher(round):
    """The folder of the pretrained model that takes a round, if one does."""
    if is_reverse(round):
        return experiment.general.reverse_model and general_model("reverse")
    return PRETRAINED and general_model(1)


def is_neural(round):
    is_own_network = PRETRAINED and experiment.adaptation.back_translator == "network"
    return bool(published_teacher(round)) or is_own_network


def teacher_of(domain, round):
    name = "reverse" if is_neural(round) else teacher_name(round)
    return published_teacher(round) or domain_model(domain, name)


def synthetic_inputs(wildcards):
    rounds = range(1, ROUNDS + 1)[-1 if PRETRAINED else -2 :]
    return {
        "back_translated" if is_reverse(round) else "translated": facing(
            round, round_pairs(wildcards.domain, round)
        )
        for round in rounds
    }
