"""Downloads, from a server of the test's own."""

import hashlib
import io
import random
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from voiceprompt.base.errors import BadInput, Unavailable
from voiceprompt.voice import recognizers
from voiceprompt.voice.models.catalog import RECOGNIZERS

WEIGHTS = random.Random(0).randbytes(1_000_000)


def archive():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as file:
        file.writestr(f"{RECOGNIZERS['vosk'].title}/am/final.mdl", WEIGHTS)
        file.writestr(f"{RECOGNIZERS['vosk'].title}/conf/mfcc.conf", "--low-freq=20")
    return data.getvalue()


ARCHIVE = archive()


class Handler(BaseHTTPRequestHandler):
    """Serves the archive, with the faults that the server has lined up."""

    def do_HEAD(self):
        self.send_response(200)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", '"1"')
        self.send_header("Content-Length", str(len(ARCHIVE)))
        self.end_headers()

    def do_GET(self):
        if not self.path.endswith(".zip"):
            self.send_error(404)
            return
        fault = self.server.faults.pop(0) if self.server.faults else None
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.asked.append(start)
        if fault == "absent":
            self.send_error(404)
            return
        start = 0 if fault == "no ranges" else start
        body = (ARCHIVE[::-1] if fault == "corrupt" else ARCHIVE)[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == "drop" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.faults, server.asked = [], []
        address = f"http://127.0.0.1:{server.server_port}"
        digest = hashlib.sha256(ARCHIVE).hexdigest()
        files = dict.fromkeys(RECOGNIZERS["vosk"].files, digest)
        monkeypatch.setitem(RECOGNIZERS, "vosk", replace(RECOGNIZERS["vosk"], files=files))
        monkeypatch.setenv("HF_ENDPOINT", address)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("VOICEPROMPT_CACHE", str(tmp_path / "cache"))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def is_installed():
    weights = RECOGNIZERS["vosk"].folder / "am" / "final.mdl"
    return recognizers.problem("vosk") is None and weights.read_bytes() == WEIGHTS


def test_a_download_is_announced_and_happens_once(server, capsys):
    assert "voiceprompt models download vosk" in recognizers.problem("vosk")
    recognizers.download("vosk")
    recognizers.download("vosk")
    assert is_installed()
    assert server.asked == [0]
    printed = capsys.readouterr()
    assert "from 127.0.0.1" in printed.err
    assert printed.out == ""


def test_loading_never_downloads(server):
    with pytest.raises(Unavailable, match="not downloaded"):
        recognizers.load("vosk")
    assert server.asked == []


def test_a_wrong_checksum_installs_nothing_and_the_next_try_starts_afresh(server):
    server.faults = ["corrupt"]
    with pytest.raises(Unavailable, match="wrong checksum"):
        recognizers.download("vosk")
    assert not RECOGNIZERS["vosk"].folder.exists()
    recognizers.download("vosk")
    assert is_installed()


@pytest.mark.parametrize("then", [None, "no ranges"])
def test_a_broken_connection_is_retried_from_where_it_stopped(server, monkeypatch, then):
    monkeypatch.setattr("huggingface_hub.constants.DOWNLOAD_CHUNK_SIZE", 1024)
    server.faults = ["drop", then]
    recognizers.download("vosk")
    assert is_installed()
    assert server.asked[1] > 0


def test_a_failed_second_download_keeps_the_first(server):
    recognizers.download("vosk")
    server.faults = ["absent"]
    with pytest.raises(Unavailable, match="404"):
        recognizers.download("vosk", again=True)
    assert is_installed()


def test_downloads_at_the_same_time_fetch_once(server):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(recognizers.download, ["vosk"] * 4))
    assert is_installed()
    assert len(server.asked) == 1


def test_a_cache_that_cannot_be_written_is_explained(server, tmp_path):
    (tmp_path / "cache").write_text("a file in the way")
    with pytest.raises(Unavailable, match="VOICEPROMPT_CACHE"):
        recognizers.download("vosk")


def test_a_damaged_model_names_the_fix(server):
    recognizers.download("vosk")
    with pytest.raises(Unavailable, match="models download --again vosk"):
        recognizers.load("vosk")


def test_a_folder_that_holds_no_model_is_explained(tmp_path):
    assert "has no model.bin" in recognizers.problem(f"whisper:{tmp_path}")


def test_a_misspelt_name_gets_the_nearest():
    with pytest.raises(BadInput, match="whisper"):
        recognizers.check_name("wisper")
