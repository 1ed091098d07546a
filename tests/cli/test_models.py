"""Saved models: they predict what a fresh fit does, take newer observations, and stay readable."""

import csv
import datetime
import gzip
import hashlib
import json
import math

import pytest

QUICK = ["--bandwidth", 0.1, "--order", 26, "--iterations", 5]
OZONE = ["--rule", "cn", "--lat", 30, "--tune", 0, "--horizon", "1d"]
SERIES = ["--column", "sm_5cm", "--horizon", 2]
KINDS = {
    "soil-auto": [],
    "soil-tvfemd-fln": ["--horizon", "1d", *QUICK],
    "series-auto": SERIES,
    "series-ar": SERIES,
    "series-lightgbm": SERIES,
    "series-lstm": SERIES,
    "series-informer": SERIES,
    "ozone-auto": OZONE,
    "ozone-fsop": OZONE,
    "velocity-auto": [],
    "velocity-klsc": [],
    "ztd-auto": ["--base", "unb3m", "--orthometric"],
    "ztd-mgpt3": ["--base", "unb3m", "--orthometric"],
}


def ozone_days(count):
    days = [datetime.date(2020, 1, 1) + datetime.timedelta(day) for day in range(count)]
    heat = [20 + 8 * math.sin(i * i) for i in range(count)]
    return [
        "time,o3,temp_max",
        *(f"{day},{40 + 3 * heat[i] + 20 * math.sin(i / 5):.1f},{heat[i]:.1f}" for i, day in enumerate(days)),
    ]


@pytest.fixture
def inputs(terracast, probe, stations, delays):
    """For each workflow, its file and what predict needs beside a model."""
    terracast.write("at.csv", ["lon,lat,height,time", "100,35,0,2020-01-05", "9,46.5,300,2020-01-05"])
    rolling = terracast.write("probe.csv", probe[:201])
    return {
        "soil": (rolling, []),
        "series": (rolling, []),
        "ozone": (terracast.write("air.csv", ozone_days(100)), ["air.csv"]),
        "velocity": (terracast.write("stations.csv", stations[:61]), ["--at", "at.csv"]),
        "ztd": (terracast.write("delays.csv", [delays[0], *delays[1::6]]), ["--at", "at.csv"]),
    }


@pytest.mark.parametrize("kind", KINDS)
def test_a_loaded_model_predicts_what_the_fresh_one_did(terracast, inputs, kind):
    workflow, method = kind.split("-", 1)
    name, more = inputs[workflow]
    fresh = terracast.run(
        workflow, "predict", name, "--method", method, *KINDS[kind], *(word for word in more if word != name)
    )
    terracast.run(workflow, "fit", name, "--method", method, *KINDS[kind], "-o", "m.model")
    assert terracast.run(workflow, "predict", *more, "--model", "m.model").stdout == fresh.stdout != ""


@pytest.mark.parametrize("kind", KINDS)
def test_models_of_format_version_1_still_predict(terracast, inputs, root, kind):
    """The files in tests/models/v1 were trained on the generated inputs above. Never remake them."""
    workflow = kind.split("-")[0]
    rows = terracast.table(
        workflow, "predict", *inputs[workflow][1], "--model", root / f"tests/models/v1/{kind}.model.gz"
    )
    expected = csv.DictReader((root / f"tests/models/v1/{kind}.csv").read_text().splitlines())
    for row, then in zip(rows, expected, strict=True):
        for name, value in then.items():
            assert row[name] == value or float(row[name]) == pytest.approx(float(value), rel=1e-3, abs=1e-4)


@pytest.mark.parametrize("kind", ["soil-auto", "soil-tvfemd-fln", "series-lightgbm"])
def test_a_forecaster_needs_only_the_newer_observations(terracast, probe, kind):
    workflow, method = kind.split("-", 1)
    options = "--method", method, *KINDS[kind]
    terracast.run(workflow, "fit", terracast.write("old.csv", probe[:301]), *options, "-o", "m.model")
    fresh = terracast.table(
        workflow, "predict", terracast.write("all.csv", probe[:341]), *options, "--train", probe[301][:20]
    )
    newer = terracast.write("new.csv", [probe[0], *probe[301:341]])
    assert terracast.table(workflow, "predict", newer, "--model", "m.model") == fresh
    assert "learnt from later" in terracast.refusal(workflow, "predict", "--model", "m.model", "--until", "2021-04-01")


def test_ozone_takes_newer_days_and_the_same_kind_of_weather(terracast):
    lines = ozone_days(141)
    time, _, heat = lines[-1].split(",")
    weather = "--weather", terracast.write("w.csv", ["time,temp_max", f"{time},{heat}"])
    terracast.run("ozone", "fit", terracast.write("old.csv", lines[:121]), *OZONE, *weather, "-o", "m.model")
    fresh = terracast.table(
        "ozone", "predict", terracast.write("all.csv", lines[:-1]), *OZONE, *weather, "--train", lines[121][:10]
    )
    common = "ozone", "predict", terracast.write("new.csv", [lines[0], *lines[80:-1]]), "--model", "m.model"
    assert terracast.table(*common, *weather) == fresh
    assert "needs a --weather forecast" in terracast.refusal(*common)
    assert "was fitted for 1d" in terracast.refusal(*common, *weather, "--horizon", "2d")
    assert "was fitted with cn" in terracast.refusal(*common, *weather, "--rule", "eu")
    assert "learnt from days after" in terracast.refusal(
        *common,
        "--weather",
        terracast.write("w.csv", ["time,temp_max", f"{lines[111][:10]},20"]),
        "--until",
        lines[110][:10],
    )


def test_a_delay_model_takes_new_epochs(terracast, delays, inputs):
    old = terracast.write("old.csv", [delays[0], *(line for line in delays[1:] if line.split(",")[1] < "2020-01-04")])
    terracast.run("ztd", "fit", old, "--base", "unb3m", "--orthometric", "-o", "m.model")
    whole = "ztd", "predict", terracast.write("all.csv", delays), "--at", "at.csv"
    saved, fresh = (
        terracast.table(*whole, "--model", "m.model")[1],
        terracast.table(*whole, "--base", "unb3m", "--orthometric")[1],
    )
    assert 0 < abs(float(saved["ztd"]) - float(fresh["ztd"])) < 2


def test_the_file_describes_itself_and_damage_is_named(terracast, inputs):
    terracast.run("soil", "fit", "probe.csv", "-o", "m.model.gz")
    first, rest = gzip.decompress((terracast.folder / "m.model.gz").read_bytes()).decode().split("\n", 1)
    content = json.loads(first + rest)
    assert (content["format_version"], content["workflow"], content["settings"]["method"]) == (1, "soil", ["auto"])
    assert content["sha256"] == hashlib.sha256(rest.encode()).hexdigest()
    assert hashlib.sha256((terracast.folder / "probe.csv").read_bytes()).hexdigest() in content["made_by"]

    def refusal(first, rest, workflow="soil"):
        return terracast.refusal(workflow, "predict", "--model", terracast.write("bad.model", [first, rest.rstrip()]))

    assert "checksum does not match" in refusal(first, rest.replace("0.2", "0.3", 1))
    assert "checksum does not match" in refusal(first, rest[:5000])
    assert "format version 2" in refusal(first.replace(":1,", ":2,"), rest)
    assert "a model of 'soil', not of series" in refusal(first, rest, "series")
    assert "not a saved model" in terracast.refusal("soil", "predict", "--model", "probe.csv")
    wrong = rest.replace('"targets":2', '"targets":9')
    assert "damaged, at model.stations[0]" in refusal(
        first.replace(content["sha256"], hashlib.sha256(wrong.encode()).hexdigest()), wrong
    )
    assert "would overwrite the input" in terracast.refusal(
        "soil", "predict", "--model", "m.model.gz", "-o", "m.model.gz"
    )
    assert "INPUT is required" in terracast.refusal("soil", "predict")


def test_an_option_given_at_its_default_is_not_taken_from_the_model(terracast, probe):
    path = terracast.write("probe.csv", probe)
    terracast.run("soil", "fit", path, "--method", "persistence", "--level", 0.8, "--horizon", "1d", "-o", "m")
    given = "--level", 0.95, "--horizon", "7d"
    fresh = terracast.table("soil", "predict", path, "--method", "persistence")
    assert terracast.table("soil", "predict", "--model", "m", *given) == fresh
    assert len(terracast.table("soil", "predict", "--model", "m")) == 4
    assert "fitted with persistence" in terracast.refusal("soil", "predict", "--model", "m", "--method", "auto")
