"""The velocity commands on generated input."""

import re

import pytest
import xarray

TIDY = "ABCD,100.5,35.25,7.3,-1.8,0.8,0.7"
PBO_MIDDLE = "20171129120000 58086.5 1 2 3 35.25 100.5 12 0 0 0 0 0 0 0 0 0"


@pytest.mark.parametrize(
    ("lines", "rest"),
    [
        (["# a comment", " 100.5 35.25 7.3 -1.8 0.8 0.7 0.04 ABCD Study_2011"], ",0.04"),
        (["100,5;35,25;7,3;-1,8;0,8;0,7;0,04;ABCD"], ",0.04"),
        (
            ["  Long. Lat. E & N Rate E & N Adj. E & N +- RHO", "100.5 35.25 7.3 -1.8 9 9 0.8 0.7 0.04 2 9 3 ABCD"],
            ",0.04,2,3",
        ),
        (["*Station Longitude Latitude", "ABCD 100.5 35.25 9 9 7.3 0.8 9 9 -1.8 0.7 0.04"], ",0.04"),
        (["code lon lat ve vn sve svn sne tp", "ABCD 100.5 35.25 0.0073 -0.0018 0.0008 0.0007 1 10.5"], ",0"),
        (["ABCD 100.5 35.25 7.3 -1.8 0.8 0.7 0.04 10.5"], ",0.04"),
        (
            ["PBO Velocity file", f"ABCD A,_b {PBO_MIDDLE} -0.0018 0.0073 0.002 0.0007 0.0008 0.003 0.04 0 0 1 2"],
            ",0.04,2,3",
        ),
        (
            ["ABCD MIDAS5 2008 2018 10 1 1 1 0.0073 -0.0018 0.002 0.0008 0.0007 0.003" + " 0" * 10 + " 35.25 100.5 12"],
            ",2,3",
        ),
        (["Site Lat Lon Vn Ve Sn Se", "ABCD 35.25 100.5 -1.8 7.3 0.7 0.8"], ""),
        (["name,lon,lat,ve (m/yr),vn (m/yr),se (cm/yr),sn", "ABCD,100.5,35.25,0.0073,-0.0018,0.08,0.7"], ""),
    ],
)
def test_converts_each_format(terracast, lines, rest):
    assert terracast.run("velocity", "convert", terracast.write("in", lines)).stdout.splitlines()[1:] == [TIDY + rest]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["lon,lat,ve,vn", "35,100,1,1"], "in:2: lat is 100.*swapped"),
        (
            ["lon,lat,ve,vn,se,sn", "100,35,0.007,0.002,0.0005,0.0005"],
            "in:2: .* looks like m/yr; say which with --unit",
        ),
        (["lon,lat,ve,vn,se,sn", "100,35,7,2,-1,1"], "in:2: se is -1"),
        (["100 35 7 2 1 1 3 A"], "in:1: corr is 3"),
        (["100 35 7 2 1 1 0 A", "100 36 7 2 1 1 0 B", "100 37 7 x 1 1 0 C"], "in:3: .* is not a psvelo row"),
        (["lon lat N E", "100 35 7 2"], "in:1: the columns are not in the order of psvelo"),
        (["100 35 7 2", "100 35 7 2", "101 35 7 2"], "2 distinct stations; at least 3"),
        (["time,x,y", "2020-01-01,0.1,0.2"], "found no header with the columns lon, lat, ve, vn"),
    ],
)
def test_refuses_with_the_cause(terracast, lines, message):
    assert re.search(message, terracast.refusal("velocity", "predict", terracast.write("in", lines)))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("-R", "100/90/30/40", "-I", 1), "is no region"),
        (("-Rg", "-I", "1s"), "more than the limit"),
        (("-R", "0/10/0/10", "-I", 1), "every node is over"),
        (("-R", "90/100/30/40"), "needs a spacing"),
        (("-o", "out.nc"), "need a grid"),
        (("-I", 1, "--strain", "--filter", "mean"), "does not go with --strain"),
        (("--method", "klsc", "-K", 150), "needs more than the 150 stations"),
    ],
)
def test_refuses_bad_options(terracast, stations, arguments, message):
    assert message in terracast.refusal("velocity", "predict", terracast.write("in.csv", stations), *arguments)
    assert [path.name for path in terracast.folder.iterdir()] == ["in.csv"]


def values(rows, *names):
    return [float(row[name]) for row in rows for name in names]


def shifted(stations, degrees, wrap):
    split = (line.split(",") for line in stations[1:])
    return stations[:1] + [",".join([name, f"{wrap(float(lon) + degrees):.4f}", *rest]) for name, lon, *rest in split]


@pytest.mark.parametrize("method", ["auto", "klsc", "tlsc"])
def test_the_date_line_conventions_and_row_order_change_nothing(terracast, stations, method):
    def predict(lines):
        rows = terracast.table("velocity", "predict", terracast.write("in.csv", lines), "--strain", "--method", method)
        return values(sorted(rows, key=lambda row: row["station"]), "ve", "vn", "se", "exy", "rotation")

    expected = predict(stations)
    assert predict(stations[:1] + stations[:0:-1]) == expected
    assert predict(shifted(stations, -360, float)) == expected
    assert predict(shifted(stations, 80, lambda lon: (lon + 180) % 360 - 180)) == pytest.approx(expected, abs=1e-4)


def test_repairs_are_reported(terracast, stations):
    points = "--at", terracast.write("at", ["100 35", "97.5 33 P2"])
    expected = terracast.run("velocity", "predict", terracast.write("a.csv", stations), *points).stdout
    stations[1] = stations[1].replace("0.5,0.5", "0,")
    done = terracast.run(
        "velocity", "predict", terracast.write("b.csv", [*stations, *stations[5:9], "X,99,34,,,,"]), *points
    )
    assert done.stdout == expected
    for notice in "merged 4 rows", "left out 1 row", "se is zero or missing in 1 row; using 0.5":
        assert notice in done.stderr


def test_a_point_with_its_own_error_gets_its_own_interval(terracast, stations):
    points = terracast.write("at.csv", ["lon,lat,se,sn", "100,35,5,5", "100,35,,"])
    rough, typical = terracast.table("velocity", "predict", terracast.write("in.csv", stations), "--at", points)
    assert (rough["ve"], rough["se"]) == (typical["ve"], typical["se"])
    assert float(rough["ve_lo"]) + 3 < float(typical["ve_lo"]) < 10 < float(typical["ve_hi"])


@pytest.mark.parametrize("method", ["auto", "klsc", "tlsc"])
def test_vertical_rates_are_interpolated(terracast, stations, method):
    lines = [stations[0] + ",vu,su"] + [f"{line},{float(line.split(',')[2]) - 30},0.1" for line in stations[1:]]
    lines[3] = stations[3] + ",,"
    arguments = terracast.write("in.csv", lines), "--method", method
    (row,) = terracast.table("velocity", "predict", *arguments, "--at", terracast.write("at", ["101 34"]))
    # The rates span 2 to 8. At the edge of a cluster, klsc falls back towards its mean.
    assert float(row["vu"]) == pytest.approx(4, abs=0.5 if method == "klsc" else 0.1)
    assert float(row["vu_lo"]) < 4 < float(row["vu_hi"])
    assert {s["n"] for s in terracast.table("velocity", "evaluate", *arguments) if s["variable"] == "vu"} == {"149"}


def test_xarray_opens_the_grid_and_finds_the_point_values(terracast, stations):
    source = terracast.write("in.csv", stations)
    done = terracast.run(
        "velocity", "predict", source, "-R", "90/104.2/32/38", "-I", "30m/1", "--strain", "-o", "out.nc"
    )
    assert "using 90/104.5/32/38" in done.stderr
    (point,) = terracast.table("velocity", "predict", source, "--at", terracast.write("at", ["101.5 34"]), "--strain")
    with xarray.open_dataset(terracast.folder / "out.nc", engine="scipy") as grid:
        assert (grid.ve.dims, grid.ve.shape, grid.node_offset) == (("lat", "lon"), (7, 30), 0)
        assert (grid.lon.units, grid.ve.units, list(grid.lon.actual_range)) == ("degrees_east", "mm/yr", [90, 104.5])
        assert grid.ve.sel(lon=90).isnull().all()
        for name in "ve", "sn", "exy", "azimuth_se":
            assert float(grid[name].sel(lon=101.5, lat=34)) == pytest.approx(float(point[name]), abs=1e-6)


def test_filters_and_masks(terracast, stations):
    grid = "velocity", "predict", terracast.write("in.csv", stations), "-R", "90/110/30/40", "-I", 1, "--no-errors"
    whole = terracast.table(*grid, "--no-mask")
    assert list(whole[0]) == ["lon", "lat", "ve", "vn"]
    assert len(terracast.table(*grid, "--mask-km", 30)) < len(terracast.table(*grid)) < len(whole) == 21 * 11
    smooth = terracast.table(*grid, "--no-mask", "--filter", "mean")
    around = [whole[5 * 21 + 10 + step] for step in (-22, -21, -20, -1, 0, 1, 20, 21, 22)]
    assert float(smooth[5 * 21 + 10]["ve"]) == pytest.approx(sum(values(around, "ve")) / 9, abs=1e-5)


def test_removing_a_pole_and_fitting_it_back(terracast, stations):
    still = stations[:1] + [",".join([*line.split(",")[:3], "0,0,1,1"]) for line in stations[1:]]
    terracast.run(
        "velocity",
        "convert",
        terracast.write("in.csv", still),
        "--remove-pole",
        "-99.88/55.47/-0.254",
        "-o",
        "a.psvelo",
    )
    assert values(terracast.table("velocity", "pole", "a.psvelo"), "lon", "lat", "rate") == pytest.approx(
        [-99.88, 55.47, 0.254]
    )
    rest = terracast.table("velocity", "convert", "a.psvelo", "--remove-pole", "fit")
    assert values(rest, "ve", "vn") == pytest.approx([0] * 300, abs=2e-6)


def test_blocks_hold_out_whole_areas(terracast, stations):
    source = terracast.write("in.csv", stations)
    rows = terracast.rows("velocity", "evaluate", source, "--blocks-km", 250, "--folds", 4)
    assert {row["fold"] for row in rows} == set("0123")
    errors = [
        terracast.table("velocity", "evaluate", source, "--folds", 4, *more)[2]["rmse"]
        for more in ((), ("--blocks-km", 250))
    ]
    assert float(errors[0]) < float(errors[1])
    assert terracast.table("compare", "rows.csv")[0]["n"] == "150"


def test_screen_and_clusters(terracast, stations):
    stations[8] = ",".join([*stations[8].split(",")[:3], "40,0,0.5,0.5"])
    source = terracast.write("in.csv", stations)
    assert [(row["station"], row["row"]) for row in terracast.table("velocity", "screen", source)] == [("S007", "7")]
    (chosen,) = (row["clusters"] for row in terracast.table("velocity", "clusters", source) if row["chosen"] == "yes")
    assert len({row["cluster"] for row in terracast.rows("velocity", "clusters", source)}) == int(chosen)
