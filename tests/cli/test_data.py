"""terracast data, against a server on this machine."""

import gzip
import http.server
import threading

import pytest

LEAP_SECONDS = b"# MJD day month year\n 41317.0 1 1 1972 10\n 41499.0 1 7 1972 11\n"


class Handler(http.server.BaseHTTPRequestHandler):
    """The first part of the path says how to behave."""

    def do_GET(self):
        _, behaviour, name = self.path.split("/")
        body = self.server.files[name]
        if behaviour == "silent":
            self.server.closing.wait(20)
            return
        self.send_response({"moved": 302, "loop": 302, "absent": 404, "broken": 500}.get(behaviour, 200))
        self.send_header("Location", f"/{'loop' if behaviour == 'loop' else 'good'}/{name}")
        body = {"page": b"<html>\n<body>Service unavailable</body>\n</html>\n", "empty": b""}.get(behaviour, body)
        if behaviour != "cut-unannounced":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: body.rindex(b"\n", 0, -1) + 1] if behaviour.startswith("cut") else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mirror(flat_grid):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files = {"Leap_Second.dat": LEAP_SECONDS, "gpt3_5.grd": "\r\n".join([*flat_grid, ""]).encode()}
        server.closing = threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield lambda behaviour: ("--mirror", f"http://127.0.0.1:{server.server_port}/{behaviour}")
        server.closing.set()
        server.shutdown()


def stored(terracast):
    return {path.name: path.read_bytes() for path in (terracast.folder / ".local/share/terracast").iterdir()}


@pytest.mark.parametrize("behaviour", ["good", "moved/"])
def test_the_error_gives_the_command_that_mends_it(terracast, mirror, behaviour):
    predict = "ztd", "predict", "--at", terracast.write("at.csv", ["time,lat,lon,height", "2020-01-01,45,7,40"])
    advice = terracast.refusal(*predict).split("get it with: terracast ")[1].split()
    path = terracast.run(*advice, "leap_seconds", *mirror(behaviour)).stdout.splitlines()[0]
    assert terracast.table(*predict)[0]["pressure"] == "1013.25"
    assert terracast.run("data", "path", "gpt3_5").stdout == f"{path}\n"
    assert path == terracast.run("data", "path").stdout.strip() + "/gpt3_5.grd"
    assert {row["name"]: row["path"] for row in terracast.table("data", "list")}["gpt3_5"] == path
    assert stored(terracast)["Leap_Second.dat"] == LEAP_SECONDS


@pytest.mark.parametrize("name", ["gpt3_5", "leap_seconds"])
@pytest.mark.parametrize(
    ("behaviour", "message"),
    [
        ("absent", "404"),
        ("broken", "500"),
        ("loop", "redirects"),
        ("cut", "missing"),
        ("cut-unannounced", "truncated|before the installed copy"),
        ("page", "did not give the file"),
        ("empty", "did not give the file"),
    ],
)
def test_a_failed_download_changes_nothing(terracast, mirror, name, behaviour, message):
    terracast.run("data", "fetch", name, *mirror("good"))
    before = stored(terracast)
    error = terracast.run("data", "fetch", name, *mirror(behaviour), status=1).stderr
    assert any(part in error for part in message.split("|"))
    assert stored(terracast) == before


def test_a_silent_server_times_out(terracast, mirror):
    done = terracast.run("data", "fetch", "leap_seconds", *mirror("silent"), "--timeout", "1s", status=1)
    assert "too slow" in done.stderr
    assert stored(terracast) == {}


def test_a_gzipped_file_in_a_chosen_folder_comes_first(terracast):
    terracast.environment["TERRACAST_DATA"] = str(terracast.folder)
    (terracast.folder / "Leap_Second.dat.gz").write_bytes(gzip.compress(LEAP_SECONDS))
    assert terracast.run("data", "path", "leap_seconds").stdout == f"{terracast.folder}/Leap_Second.dat.gz\n"
