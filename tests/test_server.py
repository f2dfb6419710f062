import asyncio
import logging
import os
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import httpx2
import pytest
from serving import EN_ES, model_at, serving, translated

from mtadapt.base.errors import InputError
from mtadapt.cli import main
from mtadapt.loading import load_translator
from mtadapt.models.memory.corrections import LOG, Corrections
from mtadapt.server import guard, models
from mtadapt.server.batches import Batcher

CAT = EN_ES | {"q": "the cat", "s": "el minino"}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(models, "_SECONDS_TO_CATCH_UP", 60)
    (tmp_path / ".store").mkdir()
    return model_at(tmp_path / "shop/model")


@pytest.fixture
def client(folder):
    with serving(folder) as client:
        yield client


def test_it_notices_what_another_process_learns_and_undoes(client, folder):
    client.post("/suggest", json=CAT)
    Corrections(folder).learn([("the cat", "el michi")])
    assert translated(client, "the cat") == "el michi"
    Corrections(folder).undo()
    assert translated(client, "the cat") == "el minino"
    for place in (folder, folder.parent):
        (place / LOG).unlink()
    assert translated(client, "the cat") == "el gato"


def test_it_serves_and_learns_through_a_rebuild_and_then_takes_the_new_model(client, folder):
    shutil.rmtree(folder)
    assert client.post("/suggest", json=CAT).status_code == 200
    assert translated(client, ["the cat", "my dog"]) == ["el minino", "mi perro"]
    model_at(folder, target="es_MX")
    assert translated(client, "the cat") == "el minino"
    assert client.get("/languages").json()[1]["code"] == "es-MX"


def test_clients_who_teach_and_ask_at_once_each_get_their_own(client, folder):
    def work(number):
        fields = {"q": f"my cat {number}", "s": f"mi minino {number}"}
        assert client.post("/suggest", json=EN_ES | fields).status_code == 200
        return translated(client, [fields["q"], f"{number} dog"]) == [
            fields["s"],
            f"{number} perro",
        ]

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(work, range(40)))
    assert len(Corrections(folder).pairs) == 40


def test_translation_goes_on_while_a_correction_waits_for_the_disk(client, monkeypatch):
    is_syncing, may_finish = Event(), Event()
    monkeypatch.setattr(os, "fsync", lambda _: (is_syncing.set(), may_finish.wait(60)))
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(client.post, "/suggest", json=CAT)
        is_syncing.wait(60)
        assert translated(client, "the cat") == "el gato"
        assert not reply.done()
        may_finish.set()
    assert translated(client, "the cat") == "el minino"


def test_waiting_requests_make_one_batch_and_fail_alone():
    batches, is_busy, may_start = [], Event(), Event()

    def translate(texts):
        is_busy.set()
        may_start.wait(60)
        batches.append(texts)
        return [str(1 // int(text)) for text in texts]

    async def ask(batcher):
        first = asyncio.create_task(batcher.translate(["1"]))
        await asyncio.to_thread(is_busy.wait, 60)
        rest = [asyncio.create_task(batcher.translate(t)) for t in (["2", "1"], ["0"], ["3"])]
        await asyncio.sleep(0)
        may_start.set()
        return await asyncio.gather(first, *rest, return_exceptions=True)

    first, second, failed, last = asyncio.run(ask(Batcher(translate)))
    assert batches[:2] == [["1"], ["2", "1", "0", "3"]]
    assert (first, second, type(failed), last) == (["1"], ["0", "1"], ZeroDivisionError, ["0"])


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://other.example"},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:1"},
        {"sec-fetch-site": "cross-site"},
        {"host": "other.example", "origin": "http://other.example"},
        {"host": "odd!name.example"},
    ],
)
def test_another_sites_page_can_neither_read_nor_teach(client, folder, headers):
    replies = [
        client.post("/suggest", data=CAT, headers=headers),
        client.get("/translate?q=cat&langpair=en|es", headers=headers),
    ]
    assert [reply.status_code for reply in replies] == [403, 403]
    assert not Corrections(folder).pairs


def test_any_name_for_this_machine_is_answered(client):
    for host in ("localhost", "LOCALHOST:8500", "[::1]:8500", "[::1]", "127.0.0.1"):
        assert client.get("/health", headers={"host": host}).status_code == 200


def test_every_route_that_reads_or_teaches_needs_the_key(folder):
    opus_cat = "/MtRestService/TranslateJson?input=cat&srcLangCode=en&trgLangCode=es&tokenCode="
    with serving(folder, key="sésamo") as client:
        for key, status in (("sésamo", 200), ("sesame", 403), ("", 403)):
            replies = [
                client.post("/translate", json=CAT | {"api_key": key}),
                client.post("/suggest", data=CAT | {"api_key": key}),
                client.get(f"/translate?q=cat&langpair=en|es&key={key}"),
                client.get(opus_cat + key),
                client.post("/page/details", json=EN_ES | {"gaps": []}, auth=("", key)),
            ]
            assert {reply.status_code for reply in replies} == {status}
        assert client.get("/").status_code == 401
        assert client.get("/languages", headers={"host": "mt.example"}).status_code == 200


def test_limits_on_size_and_rate(folder, monkeypatch):
    with serving(folder, rate=5) as client:
        for content in (b" " * 2_000_001, iter([b" " * 1_000_001] * 2)):
            reply = client.post(
                "/translate", content=content, headers={"content-type": "text/json"}
            )
            assert (reply.status_code, "2 MB" in reply.json()["error"]) == (413, True)
        monkeypatch.setattr(guard, "MOST_AT_ONCE", 0)
        assert "waiting" in client.get("/health").json()["error"]
        monkeypatch.undo()
        refusal = next(r for _ in range(500) if (r := client.get("/health")).status_code != 200)
        assert (refusal.status_code, refusal.headers["retry-after"]) == (429, "1")


def test_a_failure_is_logged_without_the_text(client, caplog):
    (model,) = client.models
    model.learner.engine.messages = lambda texts: {}[texts[0]]
    with caplog.at_level(logging.DEBUG):
        reply = client.post("/translate", json=EN_ES | {"q": "private words"})
    assert reply.status_code == 500
    assert "KeyError" in caplog.text
    assert "private" not in caplog.text


def test_two_models_of_one_pair_are_refused(folder):
    with pytest.raises(InputError, match="one of two models"):
        models.Models([folder, folder])


def test_an_address_on_a_network_needs_a_key(folder, monkeypatch):
    monkeypatch.delenv("MTADAPT_KEY", raising=False)
    monkeypatch.setattr("mtadapt.server.app.listen", lambda *_: pytest.fail("It listened."))
    for host in ("0.0.0.0", "", "::", "mt.example"):
        with pytest.raises(SystemExit, match="MTADAPT_KEY"):
            main(["serve", str(folder), "--host", host])


def test_the_command_prints_no_text_and_a_kill_loses_no_correction(folder):
    command = [sys.executable, "-c", "from mtadapt.cli import main; main()", "serve", folder]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*command, "--port", "0"], **pipes) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            with httpx2.Client(base_url=address, trust_env=False, timeout=60) as client:
                assert client.get("/translate?q=my+dog&langpair=en|es").status_code == 200
                assert client.post("/suggest", json=CAT).status_code == 200
        finally:
            server.send_signal(signal.SIGKILL)
        assert not server.stdout.read()
    assert load_translator(folder).translate(["the cat"]) == ["el minino"]


def test_the_page_gives_back_a_text_file_as_it_was_laid_out(client):
    upload = {"files": {"file": ("notes.txt", "\ufeffcat\r\n\r\n  dog\r\n".encode())}}
    gaps = client.post("/page/segments", data=EN_ES, **upload).json()
    assert [(gap["source"], gap["place"]) for gap in gaps] == [("cat", "line 1"), ("dog", "line 3")]
    fields = EN_ES | {"translations": '[["gato\\u000b"], ["perro"]]'}
    assert client.post("/page/result", data=fields, **upload).text == "gato\r\n\r\n  perro\r\n"
