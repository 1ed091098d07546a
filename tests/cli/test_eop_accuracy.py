"""Earth orientation on real IERS data. Errors are in mas and ms."""

import pytest

PAPER_PROTOCOL = "--first", "2019-12-31", "--every", "10d", "--count", 182, "--horizon", "90d"
FLUIDS = "eop/esmgfz_eam_daily_1996_2025.csv.gz"

# Yao, Hao, Cheng and Wang (2026), tables 4 and 5, PSO-FFRLS+MAR.
PAPER = {
    "x": {1: 0.205, 5: 1.697, 10: 2.996, 15: 4.099, 20: 5.135, 30: 6.743, 60: 9.955, 90: 13.432},
    "y": {1: 0.184, 5: 1.059, 10: 1.813, 15: 2.181, 20: 2.674, 30: 3.493, 60: 5.707, 90: 7.705},
}


def score(rows, method, lead, variables="xy", column="mae"):
    cells = {row["variable"]: row[column] for row in rows if (row["method"], row["lead"]) == (method, str(lead))}
    return sum(float(cells[name]) for name in variables) / len(variables)


@pytest.fixture
def on_paper_protocol(terracast, data):
    return lambda *more: terracast.table("eop", "evaluate", data / "eop/paper_series.csv", *PAPER_PROTOCOL, *more)


def test_the_papers_method_reproduces_its_tables(on_paper_protocol):
    rows = on_paper_protocol("--method", "pso-ffrls-mar")
    for name, by_lead in PAPER.items():
        for lead, published in by_lead.items():
            assert score(rows, "pso-ffrls-mar", lead, name) == pytest.approx(published, rel=0.08)


def test_auto_beats_the_paper_with_honest_intervals(on_paper_protocol):
    rows = on_paper_protocol()
    for lead in 1, 5, 10, 30, 60, 90:
        assert score(rows, "auto", lead) <= (PAPER["x"][lead] + PAPER["y"][lead]) / 2
        assert 0.91 <= score(rows, "auto", lead, column="coverage") <= 0.98


@pytest.fixture
def on_vintages(terracast, data):
    folder = data / "eop"
    archive = "--vintages", folder / "bulletin_a_vintages.csv.gz", "--truth", folder / "eopc04_20.1962-now.gz"
    return lambda *more: terracast.table("eop", "evaluate", folder / "finals2000A.all.gz", *archive, *more)


def against_bulletin(rows, lead, variables, method="auto"):
    return score(rows, method, lead, variables) / score(rows, "bulletin-a", lead, variables)


def test_auto_beats_bulletin_a(on_vintages):
    rows = on_vintages("--parameters", "pole")
    assert [score(rows, "bulletin-a", lead, column="n") for lead in (1, 90, 365)] == [164, 152, 114]
    for lead in 1, 5, 10, 30, 60, 90, 180, 365:
        assert score(rows, "auto", lead) < (0.91 if lead in (30, 60, 90) else 1) * score(rows, "bulletin-a", lead)
    assert 0.91 <= score(rows, "auto", 1, column="coverage") <= 0.98


def test_ut1_and_nutation_beat_bulletin_a(on_vintages):
    short, ut1 = range(1, 11), ["ut1_utc"]
    rows = on_vintages("--parameters", "ut1,nutation", "--leads", ",".join(f"{n}d" for n in (*short, 30, 60, 90)))
    assert {row["variable"]: row["unit"] for row in rows} == {"ut1_utc": "ms", "lod": "ms", "dx": "mas", "dy": "mas"}
    for lead in 60, 90:
        assert against_bulletin(rows, lead, ut1) <= 0.8
        assert against_bulletin(rows, lead, ut1, "auto[first_days=off]") <= 0.8
    for lead in short:
        assert against_bulletin(rows, lead, ut1) <= 1.02
    for lead in 1, 5, 10, 30, 60:
        assert against_bulletin(rows, lead, ["dx"]) < 0.5
        assert against_bulletin(rows, lead, ["dy"]) < 0.5
        assert 0.92 <= score(rows, "auto", lead, ut1, "coverage") <= 0.98


def test_ut1_intervals_hold_on_the_papers_cutoffs(on_paper_protocol):
    rows = on_paper_protocol("--parameters", "ut1")
    for lead in 10, 30, 60, 90:
        assert 0.92 <= score(rows, "auto", lead, ["ut1_utc"], "coverage") <= 0.97


def test_past_angular_momentum_helps(on_vintages, data):
    rows = on_vintages("--eam", data / FLUIDS, "--count", 132, "--parameters", "pole,ut1", "--no-first-days")
    assert score(rows, "auto", 1, column="n") == 132
    for lead in 30, 60, 90:
        assert against_bulletin(rows, lead, "xy") <= 0.85
    for lead in 90, 365:
        assert against_bulletin(rows, lead, ["ut1_utc"]) <= 0.65


def test_error_analysis_matches_an_independent_implementation(terracast, data, on_paper_protocol):
    on_paper_protocol("--method", "pso-ffrls-mar", "-o", "rows.csv")
    rows = terracast.table("eop", "errors", "rows.csv", "--eam", data / FLUIDS)
    expected = {  # From SciPy's sosfiltfilt and lfilter.
        ("paper", "aam+oam+ham", "1-90d"): (0.03, -0.03),
        ("physical", "aam", "10d"): (0.73, 0.59),
        ("physical", "oam", "10d"): (0.52, 0.47),
        ("physical", "aam+oam", "10d"): (0.82, 0.77),
    }
    for key, values in expected.items():
        found = [r for r in rows if (r["method"], r["analysis"], r["fluid"], r["leads"]) == ("pso-ffrls-mar", *key)]
        assert [float(row["correlation"]) for row in found] == pytest.approx(values, abs=0.01)


def test_only_look_ahead_gives_the_published_wavelet_errors(on_paper_protocol):
    rows = on_paper_protocol("--method", "wd-ls-wnn", "--as-published")
    assert score(rows, "wd-ls-wnn (look-ahead)", 1) < 0.02
    assert score(rows, "wd-ls-wnn", 1) > score(rows, "ls-ar", 1)


def test_ls_mar_matches_an_independent_implementation(terracast, data):
    rows = terracast.table("eop", "predict", data / "eop/paper_series.csv", "--until", 58848, "--method", "ls-mar")
    for lead, expected in {1: (76.6129, 282.4403), 10: (64.0882, 289.7893), 90: (44.7433, 403.4175)}.items():
        assert [1000 * float(rows[lead - 1][name]) for name in "xy"] == pytest.approx(expected, abs=0.02)


def test_compare_matches_an_independent_implementation(terracast, on_paper_protocol):
    on_paper_protocol("--method", "pso-ffrls-mar", "-o", "rows.csv.gz")
    rows = [row for row in terracast.table("compare", "rows.csv.gz") if row["loss"] == "mae"]
    expected = {"t": (6.71, 6.07), "dm": (2.98, 5.14), "cohen_d": (0.50, 0.45), "leads_bonferroni": (81, 78)}
    for column, values in expected.items():
        assert [float(row[column]) for row in rows] == pytest.approx(values, abs=0.011)


def test_the_three_iers_series_agree(terracast, data):
    names = "eopc04_14_IAU2000.62-now.gz", "eopc04_20.1962-now.gz", "finals2000A.all.gz"
    days = [terracast.table("eop", "convert", data / "eop" / name, "--until", "2020-06-01")[-1] for name in names]
    for column in "mjd", "x", "y", "ut1_utc", "lod", "dx", "dy":
        assert [float(day[column]) for day in days] == pytest.approx([float(days[0][column])] * 3, abs=1.5e-4)


def test_old_nutation_angles_are_not_taken_for_offsets(terracast, data):
    assert "dx" in terracast.table("eop", "convert", data / "eop/formats/finals2000A.daily")[0]
    assert "dx" not in terracast.table("eop", "convert", data / "eop/formats/finals.daily")[0]
