"""What every workflow promises: messy files, properties, hard series, limits and lost output."""

import csv
import datetime
import gzip
import io
import math
import os
import random
import re
import resource
import signal
import subprocess
from dataclasses import dataclass

import pytest


@dataclass
class Workflow:
    fixture: str
    options: str
    target: str
    huge: float  # The largest value that its reader lets through.
    physical: tuple


WORKFLOWS = {
    "eop": Workflow("pole", "--horizon 10d", "x", 0.9, (-1, 1)),
    "velocity": Workflow("stations", "", "ve", 1e6, (-20, 40)),
    "ztd": Workflow("delays", "--horizon 6h --base unb3m --orthometric", "ztd", 3190, (2000, 2500)),
    "soil": Workflow("probe", "", "sm_5cm", 1, (0, 1)),
    "ozone": Workflow("days", "--rule cn --lat 30", "o3", 999, (0, 1000)),
    "series": Workflow("days", "--column o3 --horizon 5", "o3", 1e20, (0, 300)),
}


@pytest.fixture
def days():
    draw, start = random.Random(1), datetime.date(2020, 1, 1)
    values = [100 + 30 * math.sin(day / 9) + draw.gauss(0, 5) for day in range(150)]
    return ["time,o3", *(f"{start + datetime.timedelta(day)},{value:.2f}" for day, value in enumerate(values))]


@dataclass
class Sample:
    name: str
    workflow: Workflow
    header: list
    rows: list

    def lines(self, rows=None):
        return [",".join(row) for row in (self.header, *(self.rows if rows is None else rows))]

    def predict(self, file):
        return self.name, "predict", file, *self.workflow.options.split()

    def having(self, column, change):
        """The rows, with change(row number, cell) in that column."""
        at = self.header.index(column)
        return [[*row[:at], str(change(i, row[at])), *row[at + 1 :]] for i, row in enumerate(self.rows)]


@pytest.fixture(params=WORKFLOWS)
def sample(request):
    workflow = WORKFLOWS[request.param]
    header, *rows = (line.split(",") for line in request.getfixturevalue(workflow.fixture))
    return Sample(request.param, workflow, header, rows)


def each(*names):
    return pytest.mark.parametrize("sample", names, indirect=True)


def test_a_spreadsheets_copy_in_any_order_predicts_the_same(terracast, sample):
    clean = terracast.run(*sample.predict(terracast.write("clean.csv", sample.lines())), "--threads", 1).stdout
    rows = random.Random(2).sample(sample.rows, len(sample.rows))
    lines = ["\ufeffData of Zürich", "", ";".join(f" {name.upper()}" for name in ["note", *reversed(sample.header)])]
    lines += [";".join(['"a; b"', *(cell.replace(".", ",") for cell in reversed(row)), ""]) for row in rows]
    lines.insert(9, ";;;")
    (terracast.folder / "我的 data.csv.gz").write_bytes(gzip.compress("\r\n".join([*lines, ""]).encode()))
    terracast.environment |= {"LC_ALL": "de_DE.UTF-8", "TZ": "Asia/Kolkata"}
    messy = terracast.run(*sample.predict("我的 data.csv.gz"), "--threads", 2).stdout
    assert sorted(messy.splitlines()) == sorted(clean.splitlines())
    assert terracast.run(*sample.predict("-"), input="\r".join([*sample.lines(), ""])).stdout == clean


@each("eop", "velocity", "ztd", "soil", "ozone")
def test_convert_reads_its_own_output(terracast, sample):
    once = terracast.run(sample.name, "convert", terracast.write("in.csv", sample.lines())).stdout
    assert len(once.splitlines()) == len(sample.lines())
    assert terracast.run(sample.name, "convert", "-", input=once).stdout == once


def test_another_workflows_file_is_refused(terracast, sample, pole, stations):
    other = terracast.write("other.csv", stations if sample.name == "eop" else pole)
    assert re.search(r"other\.csv.*(column|header)", terracast.refusal(*sample.predict(other)))


def test_columns_must_name_a_column(terracast, sample):
    target = sample.workflow.target
    lines = sample.lines()
    clean = terracast.run(*sample.predict(terracast.write("a.csv", lines))).stdout
    assert "'Mine'" in terracast.refusal(*sample.predict("a.csv"), "--columns", f"{target}=Mine")
    lines[0] = ",".join("Mine" if name == target else name for name in sample.header)
    assert (
        terracast.run(*sample.predict(terracast.write("b.csv", lines)), "--columns", f"{target}=Mine").stdout == clean
    )


def test_hard_records_give_a_physical_answer_or_a_refusal(terracast, sample):
    target, count, huge = sample.workflow.target, len(sample.rows), sample.workflow.huge
    first = sample.rows[0][sample.header.index(target)]
    cases = {
        "constant": sample.having(target, lambda _, __: first),
        "outlier": sample.having(target, lambda i, cell: huge if i == count // 2 else cell),
        "outlier last": sample.having(target, lambda i, cell: huge if i == count - 1 else cell),
        "empty end": sample.having(target, lambda i, cell: "" if i > 0.8 * count else cell),
        "empty": sample.having(target, lambda _, __: "NA"),
        "long gap": sample.rows[: count // 2] + sample.rows[-count // 10 :],
        **{f"{size} rows": sample.rows[:size] for size in (1, 2, 3, 12, 40)},
    }
    if "lon" in sample.header:
        at = sample.header.index("lon")
        cases["one meridian"] = sample.having("lon", lambda _, __: sample.rows[0][at])
    answered = set()
    for case, rows in cases.items():
        done = terracast.run(*sample.predict(terracast.write("in.csv", sample.lines(rows))), status=None)
        assert done.returncode in (0, 2), (case, done.stderr)
        for row in csv.DictReader(io.StringIO(done.stdout)):
            if target not in row:  # Soil goes on with its other depth.
                assert target in done.stderr, case
                continue
            value, low, high = (float(row[target + end]) for end in ("", "_lo", "_hi"))
            assert sample.workflow.physical[0] <= value <= sample.workflow.physical[1], case
            assert -math.inf < low <= high < math.inf, case
            answered.add(case)
    assert answered >= {"constant"} | ({"outlier", "outlier last"} if sample.name != "series" else set())


@each("eop", "soil", "ozone", "series")
def test_the_shortest_history_allowed_gives_numbers(terracast, sample):
    def attempt(size):
        return terracast.run(*sample.predict(terracast.write("in.csv", sample.lines(sample.rows[:size]))), status=None)

    refused, allowed = 1, len(sample.rows)
    while allowed - refused > 1:
        middle = (refused + allowed) // 2
        refused, allowed = (refused, middle) if attempt(middle).returncode == 0 else (middle, allowed)
    assert "need" in attempt(refused).stderr
    rows = list(csv.DictReader(io.StringIO(attempt(allowed).stdout)))
    target = sample.workflow.target
    assert rows
    assert all(math.isfinite(float(row[target + end])) for row in rows for end in ("", "_lo", "_hi"))


def capped():
    """Ten CPU seconds and 1 GB. AddressSanitizer reserves terabytes, so there only the time is capped."""
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
    if "ASAN_OPTIONS" not in os.environ:
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))


def capped_refusal(terracast, *arguments):
    terracast.environment["OMP_NUM_THREADS"] = "1"  # OpenBLAS reserves memory for each thread.
    return terracast.run(*arguments, status=2, preexec_fn=capped).stderr


@each("ztd", "soil", "ozone", "series")
@pytest.mark.parametrize("year", ["1920", "2029", "2120"])
def test_one_mistyped_year_is_named(terracast, sample, year):
    rows = sample.having("time", lambda i, cell: year + cell[4:] if i == 30 else cell)
    message = capped_refusal(terracast, *sample.predict(terracast.write("in.csv", sample.lines(rows))))
    assert re.search(f"(in.csv:32|'S00'): .*{year}-.*is a year mistyped", message)


@each("eop", "ztd", "soil", "ozone", "series")
def test_a_horizon_of_centuries_is_refused(terracast, sample):
    arguments = re.sub(r"--horizon \w+", "", sample.workflow.options).split()
    file = terracast.write("in.csv", sample.lines())
    assert "horizon" in capped_refusal(terracast, sample.name, "predict", file, *arguments, "--horizon", "300y")


def test_input_past_a_limit_is_refused_under_a_cap(terracast, stations):
    (terracast.folder / "line.gz").write_bytes(gzip.compress(b"1" * 10_000_000) * 200)
    assert "limit of 1 MiB" in capped_refusal(terracast, "eop", "convert", "line.gz")
    wide = terracast.write("wide.csv", ["mjd,x,y," + ",".join(f"a_long_column_name_{i}" for i in range(10_000))])
    assert "limit of 10000 columns" in capped_refusal(terracast, "eop", "convert", wide)
    grid = "-Rg", "-I", "1s"
    assert "limit of 20000000" in capped_refusal(
        terracast, "velocity", "predict", terracast.write("v", stations), *grid
    )


@pytest.mark.parametrize(
    ("name", "options"), [("out.csv", []), ("out.csv.gz", []), ("out.json", ["--json"]), ("out.nc", [])]
)
@pytest.mark.parametrize("killed", [False, True])
def test_a_full_disk_or_a_kill_keeps_the_old_output(terracast, stations, name, options, killed):
    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL if killed else signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    terracast.write(name, ["old"])
    arguments = "velocity", "predict", terracast.write("in.csv", stations), "-I", 0.25, *options, "-o", name
    done = terracast.run(*arguments, status=-signal.SIGXFSZ if killed else 1, preexec_fn=small_disk)
    assert (terracast.folder / name).read_text() == "old\n"
    if not killed:
        assert "cannot write" in done.stderr
        assert {path.name for path in terracast.folder.iterdir()} == {"in.csv", name}


def test_no_output_replaces_an_input_by_any_name(terracast, sample):
    terracast.write("in.csv", sample.lines())
    (terracast.folder / "link.csv").symlink_to("in.csv")
    assert "would overwrite the input" in terracast.refusal(*sample.predict("in.csv"), "-o", "link.csv")
    assert (terracast.folder / "in.csv").read_text().splitlines() == sample.lines()


def test_netcdf_leaves_a_named_pipe_alone(terracast, stations):
    os.mkfifo(terracast.folder / "pipe.nc")
    arguments = "velocity", "predict", terracast.write("in.csv", stations), "-I", 1, "-o", "pipe.nc"
    assert "plain file" in terracast.refusal(*arguments)
    assert (terracast.folder / "pipe.nc").is_fifo()


def test_a_closed_pipe_ends_quietly(terracast, pole):
    reading, writing = os.pipe()
    os.close(reading)
    command = [terracast.path, "eop", "convert", terracast.write("in.csv", pole), "-q"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, cwd=terracast.folder)
    os.close(writing)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")


def test_standard_output_by_name_still_appends(terracast, pole):
    command = [terracast.path, "eop", "convert", terracast.write("in.csv", pole), "-q", "-o", "/dev/stdout"]
    log = terracast.folder / terracast.write("log", ["old"])
    with log.open("a") as file:
        subprocess.run(command, stdout=file, cwd=terracast.folder, check=True)
    assert log.read_text().startswith("old\ntime,mjd,x,y\n")
