"""LibreTranslate through its Python client; the rest with the requests in the plugins' source."""

import pytest
from libretranslatepy import LibreTranslateAPI
from serving import EN_ES, model_at, serving, translated

OPUS_CAT = "/MtRestService/TranslateJson?tokenCode=0&input={}&srcLangCode={}&trgLangCode={}"


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("protocols")
    others = model_at(folder / "mx", target="es_MX"), model_at(folder / "fr", source="fr")
    with serving(*others, model_at(folder / "es")) as client:
        yield client


def test_libretranslates_own_client(client):
    api = LibreTranslateAPI(str(client.base_url))
    assert api.translate("the red house", "en", "es") == "el rojo hogar"
    assert api.detect("Où est la maison de mon chien ?")[0]["language"] == "fr"
    assert api.languages() == [
        {"code": "en", "name": "English", "targets": ["es-MX", "es"]},
        {"code": "es-MX", "name": "Spanish (MX)", "targets": []},
        {"code": "fr", "name": "French", "targets": ["es"]},
        {"code": "es", "name": "Spanish", "targets": []},
    ]
    assert client.get("/health").json() == {"status": "ok"}


def test_weblate_sends_lists_with_masks_and_first_tries_german(client):
    texts = ["the [X4X] dog", "", "the cat\n\nmy dog "]
    assert translated(client, texts, api_key="") == ["el [X4X] perro", "", "el gato\n\nmi perro "]
    assert translated(client, ["test"], target="de") == ["test"]
    assert client.post("/translate", json=EN_ES | {"q": "cat", "target": "de"}).status_code == 400


def test_the_reply_is_shaped_like_the_question(client):
    fields = {"source": "auto", "target": "es", "alternatives": 2}
    one = client.post("/translate", data=fields | {"q": "Où est la maison de mon chien ?"}).json()
    assert (one["detectedLanguage"]["language"], one["alternatives"]) == ("fr", [])
    two = client.post("/translate", json=fields | {"q": ["the red house", "and the dog"]}).json()
    assert [each["language"] for each in two["detectedLanguage"]] == ["en", "en"]
    assert two["alternatives"] == [[], []]


def test_html_keeps_its_markup(client):
    html = "<b>the red</b> dog &amp; cat"
    assert translated(client, html, format="html") == "<b>el rojo</b> perro &amp; gato"


def test_a_suggestion_teaches_the_model_of_its_own_pair(client):
    suggestion = {"q": "my big tree", "s": "mi\xa0arbolote", "source": "en", "target": "es-MX"}
    assert client.post("/suggest", data=suggestion).json() == {"success": True}
    assert translated(client, "my big tree", target="es_mx") == "mi\xa0arbolote"
    assert translated(client, "my big tree") == "mi gran árbol"
    assert translated(client, "my big tree", target="es-AR") == "mi gran árbol"


@pytest.mark.parametrize(
    ("path", "fields", "cause"),
    [
        ("/translate", {}, "`q` is missing"),
        ("/translate", {"q": [3]}, "`q` is wrong"),
        ("/translate", {"q": "cat", "format": "pdf"}, "`format` is wrong"),
        ("/translate", {"q": "cat", "source": ""}, "translates en into es_MX"),
        ("/translate", {"q": "cat", "source": "auto", "target": "fi"}, "not supported"),
        ("/translate", {"q": ["cat"] * 1001}, "1,000 texts"),
        ("/translate", {"q": "c" * 100_001}, "100,000 characters"),
        ("/suggest", {"q": "cat", "s": " "}, "needs both"),
        ("/suggest", {"q": "%d cats", "s": "gatos"}, "placeholders"),
    ],
)
def test_bad_requests_are_told_the_cause(client, path, fields, cause):
    reply = client.post(path, json=EN_ES | fields)
    assert reply.status_code == 400
    assert cause in reply.json()["error"]


@pytest.mark.parametrize("body", [b"{", b'{"q": "\\ud800"}', b'{"q": "\xff"}', b"[" * 9999])
def test_broken_json_is_refused(client, body):
    reply = client.post("/translate", content=body, headers={"content-type": "application/json"})
    assert (reply.status_code, "JSON" in reply.json()["error"]) == (400, True)


def test_omegat_and_weblate_as_clients_of_apertium(client):
    reply = client.get("/translate?q=the+red+tree&markUnknown=no&langpair=en_US|es&key=").json()
    assert reply["responseStatus"] == 200
    assert reply["responseData"] == {"translatedText": "el rojo árbol"}
    pairs = client.get("/listPairs").json()["responseData"]
    assert pairs[0] == {"sourceLanguage": "en", "targetLanguage": "es_MX"}
    for langpair in ("en|fi", "en"):
        refusal = client.get("/translate", params={"q": "cat", "langpair": langpair}).json()
        assert (refusal["responseStatus"], bool(refusal["responseDetails"])) == (400, True)


def test_omegats_plugin_for_opus_cat(client):
    pairs = client.get("/MTRestService/ListSupportedLanguagePairs").json()
    assert pairs == ["en-es", "fr-es"]
    query = "input=my+dog&modelTag=&srcLangCode=en&tokenCode=0&trgLangCode=es"
    assert client.get(f"/MTRestService/TranslateJson?{query}").json()["translation"] == "mi perro"


def test_the_plugin_for_trados(client):
    query, headers = (
        "tokenCode=0&srcLangCode=en&trgLangCode=es",
        {"content-type": "application/json"},
    )
    base = "/MtRestService"
    assert client.get(f"{base}/GetLanguagePairModelTags?{query}", headers=headers).json() == []
    assert client.get(f"{base}/CheckModelStatus?{query}").json().startswith("Model available")
    assert client.post(f"{base}/PreOrderBatch?{query}", json=["cat"]).status_code == 200
    reply = client.get(f"{base}/TranslateJson?{query}&input=my+cat", headers=headers)
    assert reply.json()["Translation"] == "mi gato"


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Buy 3 red shirts, now!", "¡Compre 3 camisas de color rojo, ya!"),
        ("Cart", "La cesta"),
        ("", ""),
    ],
)
def test_memoq_can_rebuild_the_translation_and_place_a_tag_anywhere(client, source, target):
    client.post("/suggest", json=EN_ES | {"q": source, "s": target})
    reply = client.get(OPUS_CAT.format(source, "eng", "spa") + '&modelTag=""').json()
    pieces, links = reply["SegmentedTranslation"], reply["SegmentedAlignmentSourceToTarget"]
    assert "".join(pieces).replace("▁", " ").lstrip(" ") == reply["translation"] == target
    places = [links[str(at)][0] for at in range(len(reply["SegmentedSourceSentence"]))]
    assert places == sorted(places)
    assert places[0] == 0
    if "3" in source:
        assert [pieces[places[at]] for at in (1, 4, 6)] == ["▁3", ",", "!"]
