"""Markup within a sentence, as numbered tags that translation carries over."""

import re

TAG = re.compile(r"<(/?)inline-(\d+)(/?)>")


def lone_tag(number: int) -> str:
    return f"<inline-{number}/>"


def paired_tags(number: int) -> tuple[str, str]:
    return f"<inline-{number}>", f"</inline-{number}>"


def without_tags(text: str) -> str:
    return TAG.sub("", text)


def has_same_tags(source: str, translation: str) -> bool:
    """They may move, as long as they still nest."""
    tags, opened = TAG.findall(translation), []
    for closes, number, is_lone in tags:
        if not (closes or is_lone):
            opened.append(number)
        elif closes and (not opened or opened.pop() != number):
            return False
    return sorted(tags) == sorted(TAG.findall(source))
