import os
import pty
import select
import signal
import subprocess
import time

import pytest


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("ozon predict", "ozone"),
        ("eop perdict", "predict"),
        ("soil eval probe.csv", "evaluate"),
        ("eop predict --horizn 30d", "--horizon"),
        ("eop predict --method atuo", "auto"),
    ],
)
def test_a_mistyped_name_gets_a_suggestion(terracast, words, meant):
    assert f"did you mean {meant}?" in terracast.refusal(*words.split())


def test_a_name_like_no_other_gets_the_list(terracast):
    message = terracast.refusal("weather")
    assert "did you mean" not in message and "velocity" in message


@pytest.mark.parametrize("words", ["", "soil", "soil predict", "demo"])
def test_help_starts_with_examples(terracast, words):
    text = terracast.run(*words.split(), "--help").stdout
    assert text.index("Examples:\n  terracast ") < text.index("Usage:") < text.index("OPTIONS:")


def read_until(descriptor, wanted):
    seen = b""
    while wanted not in seen:
        assert select.select([descriptor], [], [], 60)[0], seen
        seen += os.read(descriptor, 4096)
    return seen


def test_a_terminal_gets_a_bar_while_it_waits_and_then_aligned_scores(terracast, stations):
    ours, theirs = pty.openpty()
    command = [terracast.path, "velocity", "evaluate", "-", "--method", "tlsc"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=theirs, stderr=theirs) as process:
        assert b"\r[" in read_until(ours, b" s\x1b[K")
        process.communicate("\n".join(stations).encode())
    assert b"\r\x1b[K" in read_until(ours, b"method  variable").split(b"method  variable")[0]
    os.close(ours)
    os.close(theirs)


def test_a_pipe_gets_no_bar(terracast, pole):
    with subprocess.Popen(
        [terracast.path, "eop", "convert", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        time.sleep(1.5)
        assert b"\r" not in process.communicate("\n".join(pole).encode())[1]
    assert process.returncode == 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stop_in_mid_write_keeps_the_old_file_and_leaves_no_other(terracast, number):
    terracast.write("out.csv.gz", ["old"])
    words = "ztd predict --method unb3m --orthometric --time 2020-01-01 -R 0/99/0/80 -I 0.08 --height 0 -o out.csv.gz"
    with subprocess.Popen(
        [terracast.path, *words.split()],
        cwd=terracast.folder,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        sizes = ["find", terracast.folder, "-name", "*.partial", "-size", "+0"]
        while not subprocess.run(sizes, capture_output=True).stdout:
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(number)
        assert process.communicate()[1].endswith(b"terracast: stopped\n")
    assert process.returncode == -number
    assert {path.name: path.read_text() for path in terracast.folder.iterdir()} == {"out.csv.gz": "old\n"}
