"""Run Weblate's own machinery classes against a running `mtadapt serve` for English into Spanish.

Weblate is too large for the test suite, so run this by hand, with the Python of an environment
that has it: `python tests/acceptance/weblate_client.py http://127.0.0.1:8500/`.
"""

import sys
import tempfile
from unittest.mock import MagicMock

import django
from django.conf import settings
from weblate import settings_example

# These draw fonts and read screenshots, need a compiler, and have no part in translation.
sys.modules.update({name: MagicMock() for name in ("cairo", "gi", "gi.repository", "tesserocr")})

URL = sys.argv[1]
TEXTS = [f"Add [X4X] to order {number}" for number in range(20)]

with tempfile.TemporaryDirectory() as data:
    given = {name: value for name, value in vars(settings_example).items() if name.isupper()}
    ours = {
        "DATA_DIR": data,
        "CACHE_DIR": data,
        "SECRET_KEY": "unused",
        "SITE_DOMAIN": "localhost",
        "LOGGING": {},
        "DATABASES": {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
        "CACHES": {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}},
    }
    settings.configure(**given | ours)
    django.setup()
    from weblate.lang.models import Language
    from weblate.machinery.apertium import ApertiumAPYTranslation
    from weblate.machinery.libretranslate import LibreTranslateTranslation

    for kind in (LibreTranslateTranslation, ApertiumAPYTranslation):
        service = kind({"url": URL, "key": ""})
        service.validate_settings()
        codes = service.get_languages(Language(code="en_US"), Language(code="es_MX"))
        found = service.download_multiple_translations(*codes, [(text, None) for text in TEXTS])
        lines = [service.uncleanup_text({"[X4X]": "%s"}, found[t][0]["text"]) for t in TEXTS]
        assert all("%s" in line and str(number) in line for number, line in enumerate(lines))
        print(f"{service.name}: {lines[-1]}")
