"""The systems that a report can compare, in the order of its rows."""

from enum import Flag, auto
from typing import NamedTuple


class Has(Flag):
    """What an experiment has for a domain."""

    OWN_MODEL = auto()  # A general network, trained on `general.train`.
    PRETRAINED_MODEL = auto()
    GENERAL_MODEL = auto()  # Either of those.
    NO_GENERAL_MODEL = auto()
    ENSEMBLE = auto()
    GENERAL_PHRASES = auto()
    TEXT = auto()  # Monolingual text, and a general model to adapt to it.
    MEMORY = auto()


class System(NamedTuple):
    name: str
    needs: Has
    # Its folder under `models`, if not its name. An ensemble has one for each member.
    model: str | None = None
    is_ensemble: bool = False
    is_general: bool = False  # Whether all domains share it.
    is_limited: bool = False  # Whether the length limit of `decoding` applies.
    is_phrase_based: bool = False
    joins: tuple[str, ...] = ()  # The phrase-based system and the network that it combines.
    comes_early: bool = False  # Whether the run says so as soon as it is built.

    @property
    def is_network(self) -> bool:
        return not (self.is_phrase_based or self.joins)


FIRST_MEMBER = "1"

SYSTEMS = (
    System("nmt", Has.GENERAL_MODEL, FIRST_MEMBER, is_general=True),
    System("nmt+limit", Has.OWN_MODEL, FIRST_MEMBER, is_general=True, is_limited=True),
    System("ensemble", Has.ENSEMBLE, is_ensemble=True, is_general=True),
    System("nmt+synthetic", Has.TEXT, FIRST_MEMBER),
    System("ensemble+synthetic", Has.TEXT | Has.ENSEMBLE, is_ensemble=True),
    System("adapted", Has.TEXT, is_limited=True),
    System("adapted+memory", Has.GENERAL_MODEL | Has.MEMORY, is_limited=True),
    System("nmt+memory", Has.NO_GENERAL_MODEL | Has.MEMORY, is_limited=True),
    System("phrase", Has.GENERAL_PHRASES, is_general=True, is_phrase_based=True),
    System("phrase+domain", Has.TEXT, is_phrase_based=True),
    System("phrase+memory", Has.MEMORY, is_phrase_based=True, comes_early=True),
    System("combined", Has.TEXT, joins=("phrase+domain", "adapted")),
    System(
        "nmt+phrase+memory",
        Has.PRETRAINED_MODEL | Has.MEMORY,
        joins=("phrase+memory", "nmt"),
        comes_early=True,
    ),
    System(
        "combined+memory", Has.GENERAL_MODEL | Has.MEMORY, joins=("phrase+memory", "adapted+memory")
    ),
    System(
        "combined+memory", Has.NO_GENERAL_MODEL | Has.MEMORY, joins=("phrase+memory", "nmt+memory")
    ),
)


def systems_with(has: Has) -> dict[str, System]:
    return {system.name: system for system in SYSTEMS if system.needs in has}
