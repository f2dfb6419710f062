"""Which of a file's languages is the one that was asked for."""

from collections.abc import Iterable

from mtadapt.base.errors import InputError
from mtadapt.text.languages import parts_of


class OtherLanguageError(InputError):
    """The file is sound, but for another pair of languages."""


class WrongWayError(OtherLanguageError):
    def __init__(self, name: object) -> None:
        super().__init__(f"{name} is to be translated the other way than the model does.")


def matches(wanted: str, code: str) -> bool:
    """`es` matches `es-ES` and the other way round, but `es-MX` does not."""
    return all(a == b for a, b in zip(parts_of(wanted), parts_of(code), strict=False))


def choose(wanted: str, codes: Iterable[str], name: object) -> str | None:
    fitting = {"-".join(parts_of(code)): code for code in codes if matches(wanted, code)}
    if (exact := "-".join(parts_of(wanted))) in fitting:
        return fitting[exact]
    if len(fitting) > 1:
        raise InputError(
            f"In {name}, `{wanted}` could mean {' or '.join(fitting.values())}; name one of them."
        )
    return next(iter(fitting.values()), None)


def is_reversed(
    wanted: tuple[str, str], source: str | None, target: str | None, name: object
) -> bool:
    """For a file that states its languages, or may leave one unsaid."""
    for is_swapped, stated in ((False, (source, target)), (True, (target, source))):
        if all(not code or matches(want, code) for want, code in zip(wanted, stated, strict=True)):
            return is_swapped
    raise OtherLanguageError(
        f"{name} translates {source or 'its source'} into {target or 'another language'}, "
        f"not {wanted[0]} into {wanted[1]}."
    )
