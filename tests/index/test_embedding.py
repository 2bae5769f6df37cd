import hashlib
import http.server
import json
import threading

import pytest

from ctxrouted.index.model import ModelSource, as_words
from support.models import make_model
from support.shop import SHOP


@pytest.fixture
def with_model(sandbox, monkeypatch):
    monkeypatch.setenv("CTXROUTE_MODEL", str(make_model(sandbox.home / "model")))


def test_vectors_follow_the_files(with_model, sandbox, harness):
    root = sandbox.repository(SHOP)

    def nearest(text):
        snapshot = harness.index(root).builder.snapshot
        return snapshot.at((snapshot.vectors.files @ snapshot.vectors.model.embed([text])[0]).argmax()).path

    assert nearest("postage") == "shop/pricing.py"
    (root / "shop/pricing.py").rename(root / "shop/fees.py")
    harness.index(root).rescan()
    assert nearest("postage") == "shop/fees.py"


def test_identifiers_become_words():
    assert as_words("getUserName(a_b)\nÉté") == "get user name a b \nÉté"


@pytest.mark.parametrize("name", ["/no/such/folder", "owner/model"])
def test_missing_model_is_explained(name):
    source = ModelSource(name)
    source.request()
    source.wait()
    assert source.model is None
    assert source.problem.startswith(f"cannot load the model {name}: ")


def test_model_is_downloaded_once(sandbox, monkeypatch):
    files = {path.name: path.read_bytes() for path in make_model(sandbox.home / "served").iterdir()}
    requests = []

    class Hub(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            name = self.path.partition("?")[0].rpartition("/")[2]
            tree = [{"type": "file", "path": n, "size": len(files[n]), "oid": "0" * 40} for n in files]
            about = {"id": "owner/model", "sha": "a" * 40, "siblings": [{"rfilename": n} for n in files]}
            body = files.get(name) or json.dumps(tree if "/tree/" in self.path else about).encode()
            tag = hashlib.sha1(body).hexdigest()
            self.send_response(200)
            for header in {"Content-Length": len(body), "ETag": f'"{tag}"', "X-Repo-Commit": "a" * 40}.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body if self.command == "GET" else b"")

        do_HEAD = do_GET

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        monkeypatch.delenv("HF_HUB_OFFLINE")
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        asked = []
        for _ in range(2):
            source = ModelSource("owner/model")
            source.request()
            source.wait()
            assert source.model, source.problem
            asked.append(len(requests))
        hub.shutdown()
    assert asked[0] == asked[1] > 0
