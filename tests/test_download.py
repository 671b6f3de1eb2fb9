"""Downloads, against a server on this machine. No test reaches the makers' addresses."""

import hashlib
import io
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from helpers.corpora import download, downloads
from helpers.corpora.inventory import read_rows
from helpers.errors import UserError

HATERNET = "labeled_corpus_6K.txt"
ARCHIVE = "emotion-datasets.tar.gz"
EMOEVENT = b"id\tevent\ttweet\toffensive\temotion\n1\tLiga\thola\tNO\tjoy\n"


def archive(*splits):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for split in splits:
            content = f"text,emotion,language\nhola {split},joy,es\n".encode()
            member = tarfile.TarInfo(f"datasets/{split}.csv")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.lstrip("/")
        self.server.asked.append(name)
        if name not in self.server.files:
            return self.send_error(404)
        content = self.server.files[name]
        self.send_response(200)
        self.send_header("Content-Length", str(len(content) + (name == self.server.cut_off)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *args):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.asked, server.cut_off = [], None
    server.files = {
        HATERNET: b"id=1;||;hola;||;0\n",
        ARCHIVE: archive("huge", "large", "small", "val", "test"),
        **dict.fromkeys(["train.tsv", "dev.tsv", "test.tsv"], EMOEVENT),
        **dict.fromkeys(["training_set.tsv", "dev_set.tsv"], b"comment\tlabel\nhola\tNO\n"),
        "hatecheck_cases_final_spanish.csv": b"functionality,test_case,label_gold,target_ident\na,hola,non-hateful,\n",
    }

    def served(url, checksum):
        file = url.rpartition("/")[2]
        digest = checksum and hashlib.sha256(server.files[file]).hexdigest()
        return f"http://127.0.0.1:{server.server_port}/{file}", digest

    local = {name: dict(served(*source) for source in urls.items()) for name, urls in downloads.SOURCES.items()}
    monkeypatch.setattr(downloads, "SOURCES", local)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_only_the_needed_files_arrive_and_only_once(tmp_path, server):
    folder = tmp_path / "data" / "raw"
    download(folder)
    assert {name: len(read_rows(folder, name)) for name in names(folder)} == {
        "emoevent": 3,
        "hatecheck": 1,
        "offendes": 2,
        "haternet": 1,
        "universal_joy": 4,
    }
    assert names(folder / "universal_joy") == ["large.csv", "small.csv", "test.csv", "val.csv"]

    server.asked.clear()
    download(folder)
    assert server.asked == []


def test_a_users_file_is_kept_and_the_rest_is_added(tmp_path):
    (tmp_path / "emoevent").mkdir()
    (tmp_path / "emoevent/dev.tsv").write_text("mine")
    download(tmp_path)
    assert names(tmp_path / "emoevent") == ["dev.tsv", "test.tsv", "train.tsv"]
    assert (tmp_path / "emoevent/dev.tsv").read_text() == "mine"


@pytest.mark.parametrize(
    ("file", "content", "name", "message"),
    [
        (HATERNET, b"<html>Sign in</html>", "haternet", rf"HaterNet .* not the corpus \({HATERNET}, line 1"),
        ("test.tsv", EMOEVENT + b"\n", "emoevent", "EmoEvent .*SHA256"),
        (ARCHIVE, b"<html></html>", "universal_joy", "Universal Joy .*gzip"),
        (ARCHIVE, archive("large", "small", "val", "test")[:-60], "universal_joy", "Universal Joy could not"),
        (ARCHIVE, archive("large", "small", "val"), "universal_joy", "lacks test.csv"),
    ],
    ids=["web page", "checksum", "no archive", "half an archive", "missing member"],
)
def test_a_bad_download_leaves_nothing_and_stops_no_other(tmp_path, server, file, content, name, message):
    server.files[file] = content
    with pytest.raises(UserError, match=message):
        download(tmp_path)
    assert names(tmp_path) == sorted(set(downloads.SOURCES) - {name})


def test_one_message_names_every_failure(tmp_path, server):
    server.cut_off = HATERNET
    del server.files[ARCHIVE]
    with pytest.raises(UserError, match="(?s)HaterNet could not.*Try again.*Universal Joy could not.*404"):
        download(tmp_path)
    assert names(tmp_path) == ["emoevent", "hatecheck", "offendes"]


def test_a_file_in_place_of_the_data_folder(tmp_path, server):
    (tmp_path / "raw").touch()
    with pytest.raises(UserError, match="File exists"):
        download(tmp_path / "raw")
    assert server.asked == []
