# What each round of adaptation reads.
#
# Round `forward2` adapts the forward model on target-language text that `reverse1` translated,
# and `reverse1` adapts the reverse model on source-language text that the general model
# translated. With no target-language pool, the only round is `forward0`, which learns from the
# general model's own translations.

HAS_TARGET_POOL = bool(pool_parts("target"))
LAST_ROUND = f"forward{experiment.adaptation.rounds if HAS_TARGET_POOL else 0}"


def pool_of(domain, side):
    return results(f"pool/{side}.txt" if pool_parts(side) else f"{domain}/sample/source.txt")


def guide_of(domain, side):
    """A user has only source text, so its machine translation guides the other language."""
    name = "source" if side == "source" else "nmt"
    return results(f"{domain}/{experiment.selection.guide}/{name}.txt")


def selected(domain, side):
    return results(f"{domain}/selected/{side}.txt")


def facing(wildcards, sides):
    """The source and target of `sides`, swapped in a reverse round."""
    return sides if wildcards.direction == "forward" else sides[::-1]


def real_side(wildcards):
    """The language of the real text that a round learns from."""
    return "target" if wildcards.direction == "forward" and wildcards.round != "0" else "source"


def parent_of(direction):
    return general_model(1 if direction == "forward" else "reverse")


def teacher_of(wildcards):
    direction = "forward" if real_side(wildcards) == "source" else "reverse"
    earlier = int(wildcards.round) - 1
    if earlier < 1:
        return parent_of(direction)
    return domain_model(wildcards.domain, f"{direction}{earlier}")


def round_inputs(wildcards):
    real = selected(wildcards.domain, real_side(wildcards))
    translated = results(f"{wildcards.domain}/{wildcards.direction}{wildcards.round}/teacher.txt")
    if wildcards.round == "0":
        return {"synthetic": [real, translated]}
    other_side = "source" if real_side(wildcards) == "target" else "target"
    return {"synthetic": [translated, real], "other_text": selected(wildcards.domain, other_side)}
