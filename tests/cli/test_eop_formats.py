"""Reading and writing the formats of Earth orientation and angular momentum."""

import csv
import gzip
import re
from pathlib import Path

import astropy_iers_data
import pytest
from astropy.time import Time
from astropy.utils import iers

FINALS, C04 = astropy_iers_data.IERS_A_FILE, astropy_iers_data.IERS_B_FILE

# For each sample: one MJD, its flag, and values as the file prints them, in arcsec and s.
SAMPLES = {
    "EOP-All-v1.1_2025-01-10.txt.gz": (60686, "P", {"x": 0.13187, "lod": -0.0003037, "dx": 0.000305}),
    "bulletina-xxi-053-original.txt": (54832, "P", {"x": -0.0172, "ut1_utc": 0.40716}),
    "bulletina-xxvi-036.txt": (56476, "I", {"y": 0.3895, "ut1_utc": 0.05716, "dx": -0.00006}),
    "bulletina-xxxi-013.txt": (58200, "I", {"x": 0.02086, "ut1_utc": 0.144083, "ut1_err": 0.000007}),
    "bulletina-xxxvi-037.csv": (60180, "I", {"dx": 0.000309, "dpsi": -0.11939}),
    "eopc04_14_IAU2000.24.csv": (60310, "I", {"x": 0.136891, "lod": 0.0002339, "dx": 0.000327}),
    "eoppcc_168_61138.txt": (61139, "P", {"x": 0.13487758, "ut1_utc": 0.047753334, "dx": 0.0004485}),
    "finals.daily": (55660, "I", {"y": 0.293403, "dpsi": -0.065334}),
    "finals2000A.daily": (55660, "I", {"ut1_utc": -0.2207251, "dy": -0.000368, "x_b": -0.043369}),
    "finals2000A.all.newheader.csv": (53096, "I", {"x": -0.140238, "lod": 0.0007489, "dx": -0.000028}),
    "finals2000A.all.oldheader.csv": (53096, "I", {"x": -0.140238, "lod": 0.0007489, "dx": -0.000028}),
    "igs17127.erp": (56228.5, "I", {"x": 0.145507, "ut1_utc": 0.3469742, "lod": 0.0010253, "x_rate": -0.000996}),
    "tai-utc.dat": (37512, None, {"tai_utc": 1.64757, "drift": 0.001296}),
    "ESMGFZ_HAM_v1.2_24h_2024_jan.asc": (60311, None, {"ham_mass1": -1.463973735776657e-07}),
}


def everything(terracast, path):
    return terracast.table("eop", "convert", path, "--full")


@pytest.mark.parametrize("name", SAMPLES)
def test_reads_the_publishers_samples(terracast, data, name):
    mjd, flag, values = SAMPLES[name]
    rows = everything(terracast, data / "eop/formats" / name)
    (row,) = (row for row in rows if float(row["mjd"]) == mjd and row.get("flag") == flag)
    assert {column: float(row[column]) for column in values} == values


def test_native_angular_momentum_gives_the_published_daily_means(terracast, data):
    rows = terracast.table("eop", "convert", *(data / "eop/formats").glob("ESMGFZ_*"))
    with gzip.open(data / "eop/esmgfz_eam_daily_1996_2025.csv.gz", "rt") as file:
        means = {row["mjd"]: row for row in csv.DictReader(file)}
    assert len(rows) == 31
    for row in rows:
        for name, value in means[row["mjd"]].items():
            assert float(row[name]) == pytest.approx(float(value), rel=1e-5, abs=0)


def test_angular_momentum_days_are_whole_and_given_once(terracast):
    def native(value, samples):
        return [f"2024 01 {1 + i // 8:02} {3 * (i % 8):02} {60310 + i / 8:.3f}" + f" {value}" * 6 for i in samples]

    analysis = terracast.write("ESMGFZ_OAM_2024.asc", ["Free text", *native(1e-8, range(12))])
    forecast = terracast.write("forecast.asc", ["Oceanic angular momentum", *native(2e-8, range(16))])
    done = terracast.run("eop", "convert", analysis, forecast)
    assert [float(row["oam_motion3"]) for row in csv.DictReader(done.stdout.splitlines())] == pytest.approx(
        [1e-8, 2e-8]
    )
    assert "dropped 1 day with samples missing" in done.stderr
    assert "left out 1 day that an earlier file gives" in done.stderr
    assert "which fluid" in terracast.refusal("eop", "convert", terracast.write("x.asc", native(1e-8, range(8))))


@pytest.mark.parametrize(
    ("name", "kept"),
    [("bulletina-xxxi-013.txt", 0.5), ("igs17127.erp", 0.95), ("bulletina-xxxvi-037.csv", 0.5), ("tai-utc.dat", 0.99)],
)
def test_cut_files_are_refused(terracast, data, name, kept):
    text = (data / "eop/formats" / name).read_text()
    (terracast.folder / "cut").write_text(text[: int(kept * len(text))])
    assert re.search(r"cut:\d+: .*truncated", terracast.refusal("eop", "convert", "cut"))


@pytest.mark.parametrize(("source", "name"), [(FINALS, "finals"), (C04, "c04")])
def test_rewriting_keeps_every_digit(terracast, source, name):
    def numbers(text):
        rows = (line for line in text.splitlines() if len(line.strip()) > 15 and line[0] != "#")
        return [[float(n) for n in re.findall(r"-?\d*\.?\d+", line)] + re.findall("[IP]", line) for line in rows]

    assert numbers(terracast.run("eop", "convert", source, "--format", name).stdout) == numbers(
        Path(source).read_text()
    )


@pytest.mark.parametrize(("sample", "name"), [("EOP-All-v1.1_2025-01-10.txt.gz", "celestrak"), ("igs17127.erp", "erp")])
def test_rewriting_the_samples_keeps_every_digit(terracast, data, sample, name):
    terracast.run("eop", "convert", data / "eop/formats" / sample, "--format", name, "-o", "out")
    assert everything(terracast, "out") == everything(terracast, data / "eop/formats" / sample)


def test_the_full_table_loses_nothing(terracast):
    terracast.run("eop", "convert", FINALS, "--full", "-o", "full.csv")
    direct, again = (terracast.run("eop", "convert", path, "--format", "finals") for path in (FINALS, "full.csv"))
    assert direct.stdout.splitlines() == again.stdout.splitlines()


@pytest.mark.parametrize("name", ["finals", "c04", "celestrak", "erp"])
def test_our_predictions_are_read_back_as_predictions(terracast, name):
    common = "--horizon", "20d", "--no-first-days"
    expected = terracast.table("eop", "predict", FINALS, *common)
    terracast.run("eop", "predict", FINALS, *common, "--format", name, "-o", "out")
    rows = [row for row in everything(terracast, "out") if row["flag"] == "P" and row["x"]]
    digits = {"mjd": 6, "x": 6, "y": 6, "ut1_utc": 7, "lod": 7} | ({} if name == "erp" else {"dx": 6, "dy": 6})
    for column, count in digits.items():
        values = [float(row[column]) for row in expected]
        assert [float(row[column]) for row in rows] == pytest.approx(values, abs=0.56 * 10**-count)
    again = terracast.table("eop", "predict", "out", "--horizon", "20d", "--parameters", "ut1")
    assert [row["ut1_utc"] for row in again] == [row["ut1_utc"] for row in expected]


def test_astropy_reads_our_finals(terracast):
    rows = terracast.table("eop", "predict", FINALS)
    terracast.run("eop", "predict", FINALS, "--format", "finals", "-o", "ours")
    ours, theirs = iers.IERS_A.read(terracast.folder / "ours"), iers.IERS_A.read(FINALS)
    times = Time([float(row["mjd"]) for row in rows[:-1]], format="mjd").jd
    ut1, status = ours.ut1_utc(times, return_status=True)
    assert set(status) == {iers.FROM_IERS_A_PREDICTION}
    angles = (angle.to_value("arcsec") for angle in (*ours.pm_xy(times), *ours.dcip_xy(times)))
    for name, values in zip(("x", "y", "dx", "dy", "ut1_utc"), (*angles, ut1.to_value("s")), strict=True):
        assert values == pytest.approx([float(row[name]) for row in rows[:-1]], abs=6e-8 if "ut1" in name else 6e-7)
    assert ours["e_PM_x_A"][-1].value == pytest.approx(
        (float(rows[-1]["x_hi"]) - float(rows[-1]["x"])) / 1.96, rel=1e-3
    )
    observed = theirs.meta["predictive_index"]
    assert ours.meta["predictive_index"] == observed
    for name in "MJD", "PM_x", "PM_y", "UT1_UTC":
        assert (ours[name][:observed] == theirs[name][:observed]).all()


def test_astropy_reads_our_c04(terracast):
    terracast.run("eop", "convert", C04, "--format", "c04", "-o", "ours")
    ours, theirs = iers.IERS_B.read(terracast.folder / "ours"), iers.IERS_B.read(C04)
    assert all((ours[name] == theirs[name]).all() for name in theirs.colnames)


def test_a_format_refuses_what_it_cannot_hold(terracast, pole):
    terracast.write("in.csv", pole)
    assert "needs x, y and UT1-UTC" in terracast.refusal("eop", "convert", "in.csv", "--format", "c04")
    assert "one method" in terracast.refusal("eop", "predict", "in.csv", "-o", "out.erp", "--method", "auto,ls-ar")
    assert [path.name for path in terracast.folder.iterdir()] == ["in.csv"]
