"""The protocol of Apertium's server, which OmegaT and Weblate have built in."""

from mtadapt.base.errors import InputError
from mtadapt.server.models import Models
from mtadapt.server.routes import route


async def translate(models: Models, q: str, langpair: str) -> object:
    if len(codes := langpair.split("|")) != 2:
        raise InputError("`langpair` must be two language codes, such as en|es.")
    (translation,) = await models.find(*codes).translate([q])
    return _reply(200, data={"translatedText": translation.text})


async def list_pairs(models: Models) -> object:
    pairs = [[code.replace("-", "_") for code in model.languages.codes] for model in models]
    return _reply(200, data=[{"sourceLanguage": a, "targetLanguage": b} for a, b in pairs])


def _reply(status: int, details: str | None = None, data: object = None) -> object:
    return {"responseStatus": status, "responseDetails": details, "responseData": data}


ROUTES = [
    route("GET", "/translate", translate, error=_reply),
    route("GET", "/listPairs", list_pairs, error=_reply, needs_key=False),
]
