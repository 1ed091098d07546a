"""What the producers' descriptions and programs allow, beyond the usual file. Each test names its source."""

import csv
import gzip

import pytest

TRP_HEADER = (
    " STATION NAME     FLG   YYYY MM DD HH MM SS   YYYY MM DD HH MM SS"
    "   MOD_U   CORR_U  SIGMA_U TOTAL_U  CORR_N  SIGMA_N  CORR_E  SIGMA_E"
)


@pytest.mark.parametrize(
    ("names", "values", "expected"),
    [
        ("", "", {}),
        ("XYCorr XUTCor YUTCor", "0.12 0.3 0.4", {}),
        ("XYCorr Yrt Xrt", "0.12 -20 10", {"x_rate": 1e-5, "y_rate": -2e-5}),
        (
            "X-RT Y-RT S-XR S-YR",
            "10 -20 3 4",
            {"x_rate": 1e-5, "y_rate": -2e-5, "x_rate_err": 3e-6, "y_rate_err": 4e-6},
        ),
    ],
)
def test_erp_has_optional_columns_in_any_order(terracast, names, values, expected):
    """IGSMAIL-1943."""
    lines = [
        "version 2  weekly solution",
        f"MJD Xpole Ypole UT1-UTC LOD Xsig Ysig UTsig LODsig Nr Nf Nt {names}",
        f"60000.50 100000 300000 -0150000 9000 20 21 30 40 99 50 31 {values}",
    ]
    (row,) = terracast.table("eop", "convert", terracast.write("a.erp", lines), "--full")
    assert [float(row[name]) for name in ("x", "ut1_utc", "lod", "transmitters")] == [0.1, -0.015, 0.0009, 31]
    assert {name: float(value) for name, value in row.items() if "rate" in name} == expected


@pytest.mark.parametrize(
    ("table", "text"),
    [
        ("eopc04_14_IAU2000.24.csv", "eopc04_14_IAU2000.62-now.gz"),
        ("finals2000A.all.newheader.csv", "finals2000A.all.gz"),
    ],
)
def test_the_iers_csv_has_the_units_of_its_text_edition(terracast, data, table, text):
    row = terracast.table("eop", "convert", data / "eop/formats" / table)[0]
    same_day = next(
        other for other in terracast.table("eop", "convert", data / "eop" / text) if other["mjd"] == row["mjd"]
    )
    for name in ("x", "y", "ut1_utc", "lod", "dx", "dy", "x_err"):
        assert float(row[name]) == pytest.approx(float(same_day[name]), rel=0.1), name


def test_the_iers_csv_may_have_passed_through_a_data_frame(terracast):
    lines = ["MJD;Type;x_pole;sigma_x_pole;y_pole;Type;UT1-UTC;LOD", "60000;NA;0.1;NA;0.3;NA;-0.01;0.0002"]
    (row,) = terracast.table("eop", "convert", terracast.write("a.csv", lines))
    assert (row["x"], row["x_err"], row["lod"]) == ("0.1", "", "0.0002")


def delays(done):
    return [(row["time"][11:16], row["ztd"]) for row in csv.DictReader(done.stdout.splitlines())]


def test_bernese_rows_without_gradients_lie_under_the_full_header(terracast):
    """Bernese's WTTRPE, which also writes 9.99999 for a failed estimate."""
    rows = [
        f" {'ABCD 10402M004':16}  A    2021 02 01 0{hour} 00 00   {'':19}   2.2000  0.08790 0.00210 {total}"
        for hour, total in enumerate(["2.28790", "9.99999", "2.28810"])
    ]
    done = terracast.run("ztd", "convert", terracast.write("a.trp", [TRP_HEADER, "", *rows]))
    assert [delay for delay in delays(done) if delay[1]] == [("00:00", "2287.9"), ("02:00", "2288.1")]
    assert "blanked 1 value" in done.stderr
    (terracast.folder / "cut.trp").write_text("\n".join([TRP_HEADER, *rows])[:-3])
    assert "truncated" in terracast.refusal("ztd", "convert", "cut.trp")


def test_cost716_flags_poor_delays_and_may_overstate_its_slants(terracast):
    """Ginan's writer, which counts satellites that it then leaves out."""
    head = ["COST-716 V2.2", "ABCD X", "receiver", "45 7 100 60 0", "01-FEB-2021 03:00:00", "c", "15", "00000075", "4"]
    lines = head
    for minute, flags in [(0, "0000000c"), (15, "0000004c"), (30, "FFFFFFFF"), (45, "0000002c")]:
        sample = f"  3 {minute:2}  0 {flags} {2300 + minute}.5    2.1   -9.9   -9.9   -9.9   -9.9   -9.9"
        lines = [*lines, sample, "   3", "G01  4600.0    4.0  120.0   30.0"]
    done = terracast.run("ztd", "convert", terracast.write("a.cost", lines))
    kept = [delay for delay in delays(done) if delay[1]]
    assert kept == [("03:00", "2300.5"), ("03:30", "2330.5"), ("03:45", "2345.5")]
    assert "blanked 1 delay flagged as poor" in done.stderr


def test_globk_marks_names_and_comments_out_twins(terracast):
    """GLOBK's velrot."""
    lines = [
        f"{first}{lon:10.5f} {30:10.5f} 1.50 2.50 1.50 2.50 0.20 0.30 0.031 0.40 0.40 1.00 {name}"
        for first, lon, name in [(" ", 100, "AAAA_GPS*"), (" ", 101, "BBBB_GPS "), ("-", 100, "AAAA_GPS+")]
    ]
    rows = terracast.table("velocity", "convert", terracast.write("a.vel", lines))
    assert [(row["station"], row["ve"], row["sn"]) for row in rows] == [(f"{c * 4}_GPS", "1.5", "0.3") for c in "AB"]


def test_toa5_names_an_arrays_elements_in_brackets(terracast):
    """Campbell Scientific's logger manuals."""
    lines = [
        '"TOA5","P","CR1000"',
        '"TIMESTAMP","RECORD","VWC_Avg(1)","VWC_Avg(2)"',
        '"TS","RN","m^3/m^3","%"',
        '"","","Avg","Avg"',
        '"2021-07-01 00:59:59.99",0,0.21,32',
    ]
    columns = "--columns", "sm_5cm=VWC_Avg(1),sm_20cm=VWC_Avg(2)"
    rows = terracast.table("soil", "convert", terracast.write("a.dat", lines), *columns)
    assert rows == [{"time": "2021-07-01T01:00:00Z", "sm_5cm": "0.21", "sm_20cm": "0.32"}]


@pytest.mark.parametrize(
    "title",
    [
        "latitude,longitude,elevation,utc_offset_seconds,timezone\n52.5,13.4,38.0,0,GMT",
        "UTC_Offset_Seconds,Longitude,Latitude\n0,13.4,52.5",
    ],
)
def test_open_meteo_sums_the_hour_before_the_stamp(terracast, title):
    """Its table of hourly parameters. Temperature is that of the instant."""
    lines = [
        title,
        "",
        "time,temperature_2m (°C),precipitation (mm),shortwave_radiation (W/m²),sunshine_duration (s)",
        *(f"2024-06-01T{hour - 1:02}:00,{hour},{hour - 10},{hour * 10},{(hour - 10) * 900}" for hour in (12, 10, 11)),
    ]
    done = terracast.run("ozone", "convert", terracast.write("a.csv", lines), "--time-zone", "+1")
    rows = csv.DictReader(done.stdout.splitlines())
    assert [[row[name] for name in ("time", "temp", "precip", "radiation", "sunshine")] for row in rows] == [
        ["2024-06-01T10:00", "10", "1", "110", "0.25"],
        ["2024-06-01T11:00", "11", "2", "120", "0.5"],
        ["2024-06-01T12:00", "12", "", "", ""],
    ]
    assert "precip moved back" in done.stderr


def test_a_gzip_file_may_have_several_members(terracast):
    """RFC 1952, as `cat a.gz b.gz` makes them."""
    (terracast.folder / "a.gz").write_bytes(
        gzip.compress(b"mjd,x,y\n60000,0.1,0.3\n") + gzip.compress(b"60001,0.2,0.3\n")
    )
    assert [row["x"] for row in terracast.table("eop", "convert", "a.gz")] == ["0.1", "0.2"]
