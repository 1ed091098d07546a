"""Faults that particular readers had."""

import numpy as np
import pytest
from scipy.io import netcdf_file


def converted(terracast, workflow, lines, *options):
    return terracast.run(workflow, "convert", terracast.write("in.csv", lines), *options)


def test_soil_divides_per_cent_once(terracast):
    expected = "time,sm_5cm,sm_20cm\n2024-01-01,0.25,0.3\n"
    for lines in (
        ["time,sm_5cm (%),sm_20cm (%)", "2024-01-01,25,30"],
        ["time,sm_5cm (%),sm_20cm", "2024-01-01,25,30"],
        ["time,sm_5cm,sm_20cm", ",m3/m3,%", "2024-01-01,0.25,30"],
    ):
        for options in [], ["--unit", "percent"]:
            assert converted(terracast, "soil", lines, *options).stdout == expected
    mixed = terracast.write("mixed.csv", ["time,sm_5cm,sm_20cm", "2024-01-01,0.25,30"])
    assert "sm_20cm looks like per cent, but sm_5cm like m3/m3" in terracast.refusal("soil", "convert", mixed)


def test_velocity_units_may_be_stated_for_some_columns_or_in_a_row(terracast):
    expected = "lon,lat,ve,vn,se,sn\n100,35,10,2,0.5,0.5\n"
    row = "100,35,0.01,0.002,0.0005,0.0005"
    partly = ["lon,lat,ve (m/yr),vn (m/yr),se,sn", row]
    for lines in partly, ["lon,lat,ve,vn,se,sn", "deg,deg,m/yr,m/yr,m/yr,m/yr", row]:
        assert converted(terracast, "velocity", lines, "--unit", "m/yr").stdout == expected
    assert "se states no unit" in terracast.refusal("velocity", "convert", terracast.write("in.csv", partly))


def test_a_sigma_beside_a_delay_in_metres(terracast):
    done = converted(terracast, "ztd", ["station,time,lat,lon,height,ztd (m),sigma", "A,2020-01-01,45,7,0,2.4,0.002"])
    assert done.stdout.endswith(",2400,2\n")
    assert "reading m" in done.stderr


def test_sinex_scales_pressure_by_its_stated_factor(terracast, root):
    text = (root / "fuzz/seeds/ztd/version2.tro").read_text()
    scaled = text.replace("1e+03 1 1", "1e+03 10 1").replace("950.0", "9500")
    assert converted(terracast, "ztd", [scaled]).stdout == converted(terracast, "ztd", [text]).stdout


def test_cnemc_columns_in_any_order(terracast):
    clean = ["date,hour,type,1001A,1002A", "20240101,1,O3,60,70", "20240101,2,O3,61,71"]
    messy = [",1001A,Type,note,1002A,Hour,Date", "0,60,O3,a,70,1,20240101", "1,61,O3,b,71,2,20240101"]
    assert converted(terracast, "ozone", messy).stdout == converted(terracast, "ozone", clean).stdout


def test_repeated_rows_are_counted_once_for_all_stations_and_files(terracast):
    lines = ["station,time,sm_5cm", *(f"{name},2024-01-01,0.2" for name in "AABBC")]
    notices = converted(terracast, "soil", lines, terracast.write("again.csv", [lines[0], lines[-1]])).stderr
    assert notices.count("merged") == 1
    assert "merged 3 repeated rows" in notices


def test_a_station_named_only_in_its_first_row_is_refused(terracast):
    file = terracast.write("in.csv", ["station,time,sm_5cm", "A,2024-01-01,0.2", ",2024-01-02,0.3"])
    assert "in.csv:3: the row has no station" in terracast.refusal("soil", "convert", file)


def test_delays_that_are_left_out_are_counted(terracast, delays):
    between = delays[1].replace("00:00:00", "00:20:00")
    spike = delays[100].rpartition(",")[0] + ",3100"
    file = terracast.write("in.csv", [*delays[:100], spike, *delays[101:], between])
    notices = terracast.run("ztd", "predict", file, "--horizon", "1h", "--base", "unb3m", "--orthometric").stderr
    assert "left out 1 reading between the steps of 1h" in notices
    assert "left out 1 delay more than 400 mm" in notices


@pytest.mark.parametrize(
    ("header", "spell", "following"),
    [
        ("year,month", lambda i: f"{1990 + i // 12},{1 + i % 12}", "1995-01-01"),
        ("date", lambda i: f"{1990 + i // 12}-{1 + i % 12:02}", "1995-01-01"),
        ("Year", lambda i: 1950 + i, "2010-01-01"),
        ("time", lambda i: 1950 + i, "2010-01-01"),
    ],
)
def test_a_series_may_give_only_months_or_years(terracast, header, spell, following):
    file = terracast.write("in.csv", [f"{header},flow", *(f"{spell(i)},{i % 7}" for i in range(60))])
    assert terracast.table("series", "predict", file, "--column", "flow", "--horizon", 1)[0]["time"] == following


def test_a_series_refuses_a_lone_far_value_unless_its_bounds_allow_it(terracast):
    file = terracast.write("in.csv", ["mjd,flow", *(f"{60000 + i},{99999 if i == 9 else i % 31}" for i in range(99))])
    arguments = "series", "predict", file, "--column", "flow"
    assert "in.csv:11: flow is 99999" in terracast.refusal(*arguments)
    assert terracast.table(*arguments, "--max", 100000)


def test_terrain_follows_the_netcdf_conventions(terracast):
    with netcdf_file(terracast.folder / "dem.nc", "w") as file:
        for axis in "lat", "lon":
            file.createDimension(axis, 40)
            file.createVariable(axis, "d", (axis,))[:] = np.arange(40)
        heights = file.createVariable("z", "h", ("lat", "lon"))
        heights[:] = np.full((40, 40), 100)
        heights[0, :2] = -32767, 32000  # The type's default fill, and a value outside the valid range.
        heights.valid_max = np.int16(9000)
    model = "--method", "unb3m", "--orthometric", "--time", "2020-01-01"
    arguments = "ztd", "predict", *model, "-R", "0/2/0/1", "-I", 1, "--height"
    nodes = {(row["lon"], row["lat"]) for row in terracast.table(*arguments, "dem.nc")}
    assert nodes == {("2", "0"), ("0", "1"), ("1", "1"), ("2", "1")}
    (terracast.folder / "cut.nc").write_bytes((terracast.folder / "dem.nc").read_bytes()[:-1000])
    assert "truncated" in terracast.refusal(*arguments, "cut.nc")


def test_a_spreadsheet_error_in_the_first_cell_is_no_comment(terracast):
    name = terracast.write("a.csv", ["sm_5cm,time,precip", "0.2,2020-01-01,0", "#N/A,2020-01-02,7"])
    assert [row["precip"] for row in terracast.table("soil", "convert", name)] == ["0", "7"]
    assert "a.csv:2" in terracast.refusal(
        "soil", "convert", terracast.write("a.csv", ["sm_5cm,time", "#DIV/0!,2020-01-01"])
    )


def test_a_date_column_may_be_called_day(terracast):
    name = terracast.write("a.csv", ["Day,sm_5cm", "2020-01-31,0.2"])
    assert terracast.table("soil", "convert", name, "--columns", "time=Day") == [
        {"time": "2020-01-31", "sm_5cm": "0.2"}
    ]
