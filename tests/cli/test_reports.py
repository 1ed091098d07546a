"""Reports and the demo. Set TERRACAST_SCREENSHOTS to a folder to get a picture of each page at two widths."""

import csv
import datetime
import hashlib
import html
import json
import math
import os
import random
import re
import shlex
from pathlib import Path

import pytest
from browser import CHROMIUM, PHONE, Browser
from built_command import Terracast

MARKUP = "</script><img src=x onerror=alert(1)><b>&amp;"
PAGES = {
    "index": [],
    "eop-predict": ["Path of the pole", "Pole x", "UT1", "Length of day", "Pole offset dY"],
    "eop-evaluate": ["Error by lead and method", "gain over the baseline"],
    "eop-windows": ["Window length"],
    "eop-compare": ["Gain by lead"],
    "velocity-predict": ["Observed", "Modelled", "Residual", "East velocity", "North error", "Principal axes"],
    "velocity-evaluate": ["Residual arrows", "Clusters, K =", "Silhouette", "Predicted minus observed"],
    "ztd-predict": ["Delay map", "Precipitable water"],
    "ztd-evaluate": ["Error by station", "against each method", "Against height", "Against distance"],
    "soil-predict": ["sm_5cm", "sm_50cm", "forecast rain", "threshold", "Decomposition"],
    "soil-evaluate": ["Skill by lead", "Optimiser convergence", "Causal beside look-ahead", "Rain (mm/day)"],
    "series-decompose": ["Components", "c1"],
    "ozone-predict": ["index class", "Probability of exceeding"],
    "ozone-evaluate": ["Observed against predicted", "Residuals", "Ranking of inputs", "Station tree", "Reliability"],
}
UNDRAWN = """[...document.querySelectorAll("figure:not([hidden]) .plot")]
  .filter((plot) => !plot.querySelector(".js-line, .point, .heatmaplayer image")).map((plot) => plot.ariaLabel)"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if CHROMIUM is None:
        pytest.skip("there is no chromium on PATH; TERRACAST_TEST_BROWSER names another")
    opened = Browser(tmp_path_factory.mktemp("profile"))
    yield opened
    opened.close()


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    terracast = Terracast(tmp_path_factory.mktemp("demo"))
    terracast.printed = terracast.run("demo", "first look").stdout
    terracast.pages = terracast.folder / "first look"
    return terracast


def report(terracast, *arguments):
    terracast.run(*arguments, "--report", "page.html")
    return terracast.folder / "page.html"


def texts(page, kind):
    return [html.unescape(text) for text in re.findall(rf'<p class="{kind}">(.*?)</p>', page.read_text())]


def data_of(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page.read_text()).group(1))


def plot_of(page, title):
    return next(plot for plot in data_of(page)["plots"] if plot["title"] == title)


def assert_draws(browser, page):
    browser.open(page)
    assert browser.value(UNDRAWN) == []
    assert not re.search(r"\b(nan|NaN|inf|undefined|null)\b", browser.value("document.body.innerText"))
    assert browser.complaints() == []


@pytest.mark.parametrize("name", PAGES)
def test_every_page_of_the_demo_draws_offline(demo, browser, name):
    assert_draws(browser, demo.pages / f"{name}.html")
    text = browser.value("document.querySelector('main').textContent")
    assert [wanted for wanted in PAGES[name] if wanted not in text] == []
    assert ("Synthetic data" in text) == (not name.startswith(("eop", "index")))
    if folder := os.environ.get("TERRACAST_SCREENSHOTS"):
        browser.screenshot(Path(folder, f"{name}-desktop.png"))
    if folder or name.endswith("predict"):
        browser.resize(PHONE)
        assert browser.value("document.documentElement.scrollWidth") <= PHONE
        assert browser.complaints() == []
    if folder:
        browser.screenshot(Path(folder, f"{name}-phone.png"))


def test_plots_export_and_views_switch(demo, browser):
    browser.open(demo.pages / "ztd-evaluate.html")
    image = "Plotly.toImage(document.querySelector('.plot'), {{format: '{}'}})"
    assert "Mean%20absolute%20error%20(mm)" in browser.value(image.format("svg"))
    assert browser.value(image.format("png")).startswith("data:image/png;base64,iVBOR")
    second = browser.value("""const picker = document.querySelector("select");
      picker.selectedIndex = 1; picker.dispatchEvent(new Event("change")); picker.value""")
    browser.settle()
    assert browser.value("picker.closest('section').querySelector('figure:not([hidden]) .gtitle').textContent") == (
        f"{second}: ztd"
    )
    assert browser.complaints() == []


def test_the_demo_links_its_pages_and_prints_commands_that_repeat_them(demo):
    links = re.findall(r'href="\./(.*?)\.html"', (demo.pages / "index.html").read_text())
    assert {*links, "index"} == set(PAGES)
    commands = [shlex.split(line) for line in demo.printed.splitlines() if line.startswith("terracast ")]
    assert {"eop", "velocity", "ztd", "soil", "ozone"} <= {words[1] for words in commands}
    page = demo.pages / "velocity-predict.html"
    before = page.read_bytes()
    page.unlink()
    demo.run(*next(words[1:] for words in commands if words[1:3] == ["velocity", "predict"]), "--threads", 1)
    assert page.read_bytes() == before


def test_the_demo_keeps_files_that_are_not_its_own(terracast):
    terracast.write("index.html", ["mine"])
    assert "index.html" in terracast.refusal("demo", ".")
    assert (terracast.folder / "index.html").read_text() == "mine\n"


def test_the_verdict_agrees_with_the_scores_and_with_compare(demo):
    scores = list(csv.DictReader((demo.pages / "ztd-evaluate-scores.csv").read_text().splitlines()))
    auto, rival, baseline = (float(row["mae"]) for row in scores)
    [answer] = texts(demo.pages / "ztd-evaluate.html", "answer")
    assert f"auto wins in ztd. Its mean absolute error, {auto:.2f} mm, is {1 - auto / rival:.0%} below" in answer
    assert float(demo.table("compare", demo.pages / "ztd-evaluate.csv", "--baseline", "unb3m")[0]["dm_p"]) < 0.001
    assert f"{1 - auto / baseline:.0%} below that of the baseline, unb3m (significant, p < 0.001)" in answer


def test_look_ahead_is_marked_and_never_wins(demo):
    page = demo.pages / "soil-evaluate.html"
    assert "look-ahead" not in texts(page, "answer")[0]
    assert any("not predictions" in caution for caution in texts(page, "caution"))
    assert '<tr class="look-ahead">' in page.read_text()


def test_each_method_keeps_its_colour(demo):
    colours = {}
    for name in ("eop-evaluate", "eop-compare", "velocity-evaluate", "ztd-evaluate", "soil-evaluate", "ozone-evaluate"):
        for plot in data_of(demo.pages / f"{name}.html")["plots"]:
            for layer in plot["layers"]:
                colours.setdefault(layer["name"], set()).add(layer["colour"])
    assert [len(colours[method]) for method in ("auto", "pso-ffrls-mar", "persistence")] == [1, 1, 1]
    assert colours["tvfemd-fln"] == colours["tvfemd-fln (look-ahead)"] != colours["auto"]


@pytest.mark.parametrize(("level", "verdict"), [(0.95, "significant"), (0.99, "not significant")])
def test_significance_follows_the_level(terracast, level, verdict):
    draw = random.Random(3)
    rows = [f"{method},v,S{i},0,{draw.gauss(0, 1):.3f}" for method in "ab" for i in range(30)]
    terracast.write("r.csv", ["method,variable,station,observed,value", *rows])
    page = report(terracast, "compare", "r.csv", "--level", level)
    p = float(terracast.table("compare", "r.csv")[0]["dm_p"])
    assert 0.01 < p < 0.05
    assert f"({verdict}, p = {p:.3f})" in texts(page, "answer")[0]


def test_a_tie_has_no_winner(terracast):
    name = terracast.write("flat.csv", ["time,v", *(f"{1990 + i // 12}-{i % 12 + 1:02}-01,5" for i in range(200))])
    assert texts(report(terracast, "series", "evaluate", name, "--column", "v"), "answer")[0].startswith(
        "No method wins"
    )


def test_a_report_changes_no_result_and_records_its_input(terracast, pole):
    command = ("eop", "predict", terracast.write("pole.csv", pole), "--horizon", "30d")
    plain, reported = terracast.run(*command), terracast.run(*command, "--report", "page.html")
    assert (plain.stdout, plain.stderr) == (reported.stdout, reported.stderr)
    page = terracast.folder / "page.html"
    assert hashlib.sha256((terracast.folder / "pole.csv").read_bytes()).hexdigest() in page.read_text()
    assert "terracast eop predict pole.csv --horizon 30d --report page.html" in page.read_text()
    assert "the input is stale" in page.read_text()
    drawn = plot_of(page, "Pole x")["layers"][1]
    rows = list(csv.DictReader(plain.stdout.splitlines()))
    assert drawn["hi"] == pytest.approx([1000 * float(row["x_hi"]) for row in rows], abs=0.01)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (("--report", "in.html"), "overwrite the input"),
        (("--report", "other.csv"), "not named as a page"),
        (("--report", "absent/page.html"), "cannot write"),
        (("--report", "same.html", "-o", "./same.html"), "both write"),
        (("--report", "old.html", "--horizon", "400d"), "--horizon"),
    ],
)
def test_a_report_harms_no_file(terracast, pole, more, message):
    for name in ("in.html", "other.csv", "old.html"):
        terracast.write(name, pole)
    before = {path: path.read_bytes() for path in terracast.folder.iterdir()}
    assert message in terracast.refusal("eop", "predict", "in.html", *more)
    assert {path: path.read_bytes() for path in terracast.folder.iterdir()} == before


def test_markup_in_names_stays_text(terracast, browser):
    days = [datetime.date(2020, 1, 1) + datetime.timedelta(days=day) for day in range(300)]
    column = "<i>flow"
    rows = [f"{name},{day},{math.sin(i / 9):.3f}" for name in (MARKUP, "b") for i, day in enumerate(days)]
    name = terracast.write("<img src=y onerror=alert(2)>.csv", [f"station,time,{column}", *rows])
    for command in ("predict", "evaluate"):
        assert_draws(browser, report(terracast, "series", command, name, "--column", column))
        assert browser.value("document.querySelectorAll('main img, main b, main i, tspan[style]').length") == 0
        titles = browser.value("[...document.querySelectorAll('.gtitle')].map((title) => title.textContent)")
        assert any(title.startswith(f"{MARKUP}: {column}") for title in titles)
        assert name in browser.value("document.querySelector('main').textContent")


def test_a_map_has_no_break_at_the_date_line(terracast, stations, browser):
    def moved(line):
        name, lon, lat, rest = line.split(",", 3)
        return f"{name},{(float(lon) + 80 + 180) % 360 - 180:.4f},{float(lat) - 52:.4f},{rest}"

    page = report(
        terracast, "velocity", "predict", terracast.write("fiji.csv", [stations[0], *map(moved, stations[1:])])
    )
    plot = plot_of(page, "Observed")
    assert (
        174
        < plot["map"]["west"]
        < min(plot["layers"][0]["x"])
        < max(plot["layers"][0]["x"])
        < plot["map"]["east"]
        < 186
    )
    coast = data_of(page)["coasts"][plot["map"]["coast"]]
    taveuni = [lon for lon, lat in zip(coast["x"], coast["y"], strict=True) if lat and -17.05 < lat < -16.65]
    assert any(179.8 < lon < 180 for lon in taveuni) and any(180 < lon < 180.2 for lon in taveuni)
    assert_draws(browser, page)
    slopes = "(({xaxis, yaxis}) => -yaxis._m / xaxis._m)(document.querySelector('.plot')._fullLayout)"
    assert browser.value(slopes) == pytest.approx(1 / math.cos(math.radians(17)), rel=0.01)


def test_a_map_of_20000_stations_is_thinned_and_says_so(terracast, browser):
    draw = random.Random(1)
    places = [(draw.uniform(-180, 180), math.degrees(math.asin(draw.uniform(-1, 1)))) for _ in range(20_000)]
    rows = [f"S{i},2020-01-01,{lat:.3f},{lon:.3f},{i % 900}" for i, (lon, lat) in enumerate(places)]
    points = terracast.write("points.csv", ["station,time,lat,lon,height", *rows])
    page = report(terracast, "ztd", "predict", "--at", points, "--method", "unb3m", "--orthometric")
    assert page.stat().st_size < 15e6
    assert re.search(r"Thinned to \d+ of 20000 points", page.read_text())
    assert "The first 400 of 20000 rows" in page.read_text()
    assert_draws(browser, page)


def test_a_series_of_30_years_keeps_its_peaks(terracast):
    start = datetime.datetime(1990, 1, 1)
    values = [99 if i == 34_567 else round(math.sin(i / 50) + math.sin(i / 3), 3) for i in range(30 * 1461)]
    rows = [f"{start + datetime.timedelta(hours=6 * i)},{value}" for i, value in enumerate(values)]
    name = terracast.write("long.csv", ["time,flow", *rows])
    page = report(terracast, "series", "evaluate", name, "--column", "flow", "--train", 0.05)
    assert page.stat().st_size < 15e6
    observed = next(p for p in data_of(page)["plots"] if p["x"]["isTime"])["layers"][-1]
    assert len(observed["y"]) < 5100 and max(observed["y"]) == 99
    assert "keeping the highest and lowest" in page.read_text()


@pytest.mark.parametrize(
    "command",
    [
        "eop predict pole.csv --method auto,ls-ar --at 2022-06-01T12:00,2022-05-01",
        "ztd predict delays.csv --base unb3m --orthometric --horizon 6h",
        "ztd predict delays.csv --base unb3m --orthometric --at delays.csv",
        "ztd evaluate delays.csv --base unb3m --orthometric --leads 1h,6h",
        "velocity predict stations.csv --method klsc --at point.csv --no-errors",
        "velocity evaluate stations.csv --method tlsc --fold 1",
        "soil evaluate probe.csv --known-weather --root-depth 40 --leads 1d",
    ],
)
def test_the_other_kinds_of_report_draw(terracast, browser, request, command):
    for name in ("pole", "delays", "stations", "probe"):
        terracast.write(f"{name}.csv", request.getfixturevalue(name))
    terracast.write("point.csv", ["lon,lat", "100,35"])
    page = report(terracast, *command.split())
    assert_draws(browser, page)
    assert any("upper bound" in caution for caution in texts(page, "caution")) == ("--known-weather" in command)
