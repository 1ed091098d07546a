"""The functions against the command."""

import datetime
import inspect
import json
import pickle
import re
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import terracast as tc
import xarray as xr
from side_by_side import ozone_days
from terracast import _core


def flags(options):
    return [f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}") for name, value in options.items()]


def assert_same(ours, printed):
    def cells(table):
        return table.astype(object).where(table.notna() & table.ne(""), None).map(spelled).to_dict("list")

    def spelled(cell):
        return float(cell) if isinstance(cell, str) and cell.isdigit() else cell

    assert list(ours) == list(printed)
    assert cells(ours) == cells(printed)


@pytest.fixture
def ozone():
    return ozone_days().to_csv(index=False).splitlines()


@pytest.mark.parametrize(
    ("workflow", "name", "source", "options"),
    [
        ("eop", "predict", "pole", {"horizon": "20d", "method": "ls-ar,auto"}),
        ("eop", "evaluate", "pole", {"horizon": "10d", "count": 3, "method": "ls-mar"}),
        ("velocity", "predict", "stations", {"strain": True, "method": "tlsc"}),
        ("velocity", "evaluate", "stations", {"folds": 3, "method": "tlsc"}),
        ("velocity", "pole", "stations", {}),
        ("ztd", "predict", "delays", {"horizon": "3h", "orthometric": True, "base": "unb3m"}),
        ("soil", "predict", "probe", {"horizon": "2d", "level": 0.9}),
        ("soil", "evaluate", "probe", {"leads": "6h,1d"}),
        ("ozone", "predict", "ozone", {"rule": "cn", "lat": 30, "horizon": "1d", "method": "climatology"}),
        ("series", "decompose", "probe", {"column": "sm_5cm"}),
        ("series", "convert", "probe", {"column": "temp"}),
    ],
)
def test_files_and_frames_give_the_commands_numbers(terracast, frame, request, workflow, name, source, options):
    lines = request.getfixturevalue(source)
    path = terracast.write("input.csv", lines)
    printed = frame(terracast.run(workflow, name, path, *flags(options)).stdout)
    function = getattr(getattr(tc, workflow), name)
    assert_same(function(path, **options), printed)
    assert_same(function(frame(lines), **options), printed)


def test_every_command_is_a_documented_function_with_the_options_of_its_help(terracast):
    for workflow, _, commands in _core.catalogue():
        for name, _, _ in commands:
            function = getattr(getattr(tc, workflow) if workflow else tc, name)
            listed = terracast.run(*filter(None, [workflow, name]), "--help").stdout.split("OPTIONS:")[1]
            options = {flag.replace("-", "_") for flag in re.findall(r"^ +(?:-\w, +)?--([\w-]+)", listed, re.M)}
            keywords = {key.rstrip("_") for key in inspect.signature(function).parameters}
            assert len(options) > 5 and options - {"help"} <= keywords
            assert all(f"\n{key}" in inspect.getdoc(function) for key in keywords)
            assert pickle.loads(pickle.dumps(function)) is function


def test_rows_are_those_of_output_and_go_on_to_compare(terracast, frame, pole, capfd):
    options = {"horizon": "5d", "count": 12, "method": "ls-mar"}
    path = terracast.write("pole.csv", pole)
    terracast.run("eop", "evaluate", path, *flags(options), "-o", "theirs.csv")
    scores, rows = tc.eop.evaluate(path, return_rows=True, **options)
    assert_same(rows, frame(Path("theirs.csv").read_text()))
    assert_same(tc.compare(rows), frame(terracast.run("compare", "theirs.csv").stdout))
    assert scores.lead.tolist()[:3] == [1, 5, "all"] and scores.n.dtype == np.int64

    assert tc.eop.evaluate(path, output="ours.csv", **options).equals(scores)
    assert Path("ours.csv").read_text() == Path("theirs.csv").read_text()
    assert json.loads(Path("ours.csv.provenance.json").read_text())["inputs"][0]["path"] == path
    assert capfd.readouterr() == ("", "")


def test_a_grid_is_the_commands_netcdf(terracast, frame, stations):
    path = terracast.write("stations.csv", stations)
    terracast.run("velocity", "predict", path, "-R", "96/104/32/38", "-I", "0.5", "--strain", "-o", "field.nc")
    grid = tc.velocity.predict(frame(stations), region=(96, 104, 32, 38), spacing=0.5, strain=True)
    with xr.open_dataset("field.nc") as written:
        xr.testing.assert_equal(grid, written.drop_vars("grid_mapping"))
        assert {name: grid[name].units for name in grid.variables} == {n: written[n].units for n in grid.variables}
    assert grid.ve.units == "mm/yr"


def test_terrain_may_be_an_xarray():
    terrain = xr.DataArray(np.full((5, 5), 700.0), {"lat": np.arange(44.0, 49), "lon": np.arange(6.0, 11)}, name="z")
    options = {"region": "7/9/45/47", "spacing": 1, "time": "2020-01-01", "method": "unb3m", "orthometric": True}
    xr.testing.assert_equal(tc.ztd.predict(height=terrain, **options), tc.ztd.predict(height=700, **options))


def test_python_values_mean_what_their_spelling_does(frame, pole):
    table = frame(pole)
    typed = tc.eop.predict(table, horizon="3d", until="2021-06-01", method="ls-ar,ls-mar")
    for horizon, until in [
        (datetime.timedelta(days=3), datetime.date(2021, 6, 1)),
        (np.timedelta64(3, "D"), np.datetime64("2021-06-01T00:00:00.000000000")),
        (pd.Timedelta("72h"), pd.Timestamp("2021-06-01T08:00+08:00")),
    ]:
        assert tc.eop.predict([table], horizon=horizon, until=until, method=["ls-ar", "ls-mar"], window=None).equals(
            typed
        )


def test_frames_get_the_names_units_and_times_of_files(frame, probe):
    table = frame(probe)
    plain = tc.soil.convert(table)
    zoned = table.assign(time=table.time.dt.tz_localize("UTC").dt.tz_convert("America/St_Johns"))
    for variant in [
        table.set_index("time"),
        table.set_index("time").rename_axis(None),
        table.rename(columns=str.upper).assign(note='a, "b"'),
        table.astype({"sm_5cm": "float32", "precip": "Int64", "temp": object}),
        zoned,
    ]:
        pd.testing.assert_frame_equal(tc.soil.convert(variant), plain)
    assert tc.soil.convert(table.rename(columns={"precip": "wet"}), columns={"precip": "wet"}).equals(plain)
    assert tc.soil.convert(table.assign(station="Zürich, #1"), encoding="latin1").station[0] == "Zürich, #1"
    percent = table.assign(sm_5cm=table.sm_5cm * 100).rename(columns={"sm_5cm": "sm_5cm (%)"})
    np.testing.assert_allclose(tc.soil.convert(percent).sm_5cm, plain.sm_5cm)


def test_hours_without_a_zone_stay_local():
    hours = pd.DataFrame({"time": pd.date_range("2020-06-01", periods=96, freq="h"), "o3": np.arange(96.0) + 20})
    daily = tc.ozone.daily(hours, rule="cn")
    assert daily.o3.tolist() == tc.mda8(hours.o3, "cn").o3.round().tolist()
    assert tc.ozone.daily(tc.ozone.convert(hours, rule="cn"), rule="cn").equals(daily)


def test_errors_are_ordinary_exceptions_in_pythons_terms(frame, pole):
    table = frame(pole).astype({"x": object})
    table.loc[7, "x"] = "broken"
    with pytest.raises(tc.InputError, match=r"^input, row 7: .*broken") as caught:
        tc.eop.predict(table)
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), ValueError)
    with pytest.raises(tc.InputError, match=r"^level: 2 is not between"):
        tc.eop.predict(level=2)
    with pytest.raises(tc.InputError, match=r"cannot open absent\.csv"):
        tc.eop.predict("absent.csv")
    with pytest.raises(tc.InputError, match="input is empty"):
        tc.eop.predict(Path().glob("*.none"))
    with pytest.raises(tc.InputError, match="add output"):
        tc.eop.predict(format="finals")
    with pytest.raises(TypeError, match="unexpected keyword argument 'horizn'"):
        tc.eop.predict(horizn="3d")
    with pytest.raises(TypeError, match="horizon: a dict"):
        tc.eop.predict(horizon={})


def test_notices_are_warnings_at_the_callers_line(frame, pole):
    with pytest.warns(
        tc.Notice,
    ) as heard:
        tc.eop.predict(frame(pole), horizon="1d", until="2021-06-01")
    assert str(heard[0].message).startswith("using input; the last observation")
    assert {warning.filename for warning in heard} == {__file__}
    with warnings.catch_warnings(action="error"):
        tc.eop.predict(frame(pole), horizon="1d", quiet=True)


def test_paths_come_back_as_paths(tmp_path):
    assert tc.data.path() == [tmp_path / ".local/share/terracast"]


def test_a_model_pickles_and_is_the_commands_file(terracast, frame, probe):
    table, options = frame(probe), {"column": "sm_5cm", "method": "lightgbm", "horizon": 2}
    model = pickle.loads(pickle.dumps(tc.series.fit(table, **options)))
    fresh = tc.series.predict(table, **options)
    assert tc.series.predict(table, model=model).equals(fresh)
    model.save("probe.model")
    assert tc.Model.load("probe.model") == model
    assert tc.series.predict(table, model="probe.model").equals(fresh)
    printed = terracast.run("series", "predict", terracast.write("probe.csv", probe), "--model", "probe.model").stdout
    assert_same(fresh, frame(printed))
    with pytest.raises(tc.InputError, match="model"):
        tc.series.predict(table, model=tc.Model(model.data[:-200]))


def test_files_name_a_frame_by_its_keyword(frame, probe):
    table, options = frame(probe), {"column": "sm_5cm", "horizon": 2}
    assert tc.series.fit(table, **options) == tc.series.fit(table, **options)
    tc.series.predict(table, output="ahead.csv", report="ahead.html", **options)
    assert [read["path"] for read in json.loads(Path("ahead.csv.provenance.json").read_text())["inputs"]] == ["input"]
    assert "terracast series predict input " in Path("ahead.html").read_text()


def test_a_report_displays_and_keeps_the_result(frame, pole):
    report = tc.eop.predict(frame(pole), horizon="5d", report=True)
    assert report.result.equals(tc.eop.predict(frame(pole), horizon="5d", report="written.html"))
    assert report.html.lower().startswith("<!doctype html>") and Path("written.html").stat().st_size > 1000
    shown = report._repr_html_()
    assert shown.startswith("<iframe") and shown.count("<") == 2
    report.save("saved.html")
    assert Path("saved.html").read_text() == report.html
