"""The parts on NumPy arrays, against the command or NumPy itself."""

import pickle

import numpy as np
import pandas as pd
import pytest
import terracast as tc


def test_tvfemd_separates_two_tones_as_the_command_does():
    t = np.arange(600)
    fast, slow = np.sin(t / 2), 2 * np.sin(t / 15)
    parts = tc.tvfemd(fast + slow, most_components=3)
    np.testing.assert_allclose(parts.sum(axis=1), fast + slow, atol=1e-10)
    np.testing.assert_allclose(parts[100:500, 0], fast[100:500], atol=0.05)
    table = pd.Series(fast + slow, pd.date_range("2020-01-01", periods=600), name="flow")
    np.testing.assert_array_equal(tc.series.decompose(table, column="flow").c1, parts[:, 0])


@pytest.mark.parametrize("optimizer", ["pso", "bslo", "ao", "ivya", "ego", "sparrow"])
def test_an_optimiser_finds_the_bottom_of_a_bowl_and_repeats_itself(optimizer):
    def bowl(x):
        return np.sum((x - [1, -2]) ** 2)

    best = tc.minimize(bowl, [-5, -5], [5, 5], optimizer=optimizer)
    assert best.value == bowl(best.point) == best.history[-1] < 0.1
    assert tc.minimize(bowl, [-5, -5], [5, 5], optimizer=optimizer).point.tolist() == best.point.tolist()
    assert tc.minimize(bowl, [-5, -5], [5, 5], optimizer=optimizer, most_evaluations=77).evaluations == 77


def test_an_objectives_exception_comes_through():
    with pytest.raises(ZeroDivisionError):
        tc.minimize(lambda x: 1 / 0, [0], [1])


def test_climatologies_broadcast_and_equal_the_command(terracast, flat_grid, monkeypatch):
    with pytest.raises(tc.InputError, match="no GPT3 grid"):
        tc.gpt3(lon=0, lat=0, height=0, time="2020-01-01")
    terracast.write("gpt3_5.grd", flat_grid)
    monkeypatch.setenv("TERRACAST_DATA", str(terracast.folder))
    lat, height, time = np.array([[-30.0], [50]]), np.array([0.0, 800, 2000]), "2020-03-01T06:00+02:00"
    points = pd.DataFrame({"lon": 9, "lat": lat.repeat(3), "height": np.tile(height, 2), "time": time})
    for method, air in {
        "gpt3": tc.gpt3(lon=9, lat=lat, height=height, time=time, orthometric=True),
        "unb3m": tc.unb3m(lat=lat, height=height, time=np.datetime64("2020-03-01T04:00")),
    }.items():
        table = tc.ztd.predict(at=points, method=method, orthometric=True)
        for name, values in air.items():
            np.testing.assert_allclose(values, table[name].to_numpy().reshape(2, 3), atol=1e-3)


def test_the_gaussian_process_equals_the_textbook_formulas():
    draw = np.random.default_rng(1)
    x, new, y = draw.uniform(0, 5, (40, 2)), draw.uniform(0, 5, (300, 2)), draw.normal(3, 1, 40)

    def kernel(a, b):
        r = np.linalg.norm((a[:, None] - b) / [1, 2], axis=2)
        return 1.5**2 * (1 + r) * np.exp(-r)

    weights = np.linalg.solve(kernel(x, x) + 0.3**2 * np.eye(40), kernel(x, new))
    mean, deviation = tc.GaussianProcess(lengths=[1, 2], amplitude=1.5, noise=0.3).fit(x, y).predict(new, True)
    np.testing.assert_allclose(mean, y.mean() + (y - y.mean()) @ weights, atol=1e-9)
    np.testing.assert_allclose(deviation**2, 1.5**2 - (weights * kernel(x, new)).sum(axis=0), atol=1e-9)


def test_the_gaussian_process_learns_the_noise_and_pickles():
    draw = np.random.default_rng(1)
    x, new = draw.uniform(0, 1000, (200, 2)), draw.uniform(0, 1000, (50, 2))
    process = tc.GaussianProcess("gaussian").fit(x, 50 * np.sin(x[:, 0] / 100) + draw.normal(0, 2, 200))
    assert process.noise_ == pytest.approx(2, rel=0.15) and process.lengths_[1] > 5 * process.lengths_[0]
    mean, deviation = process.predict(new, return_std=True)
    assert (abs(mean - 50 * np.sin(new[:, 0] / 100)) < 4 * deviation).all() and np.median(deviation) < 1
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(process)).predict(new), process.predict(new))


def test_the_fast_network_is_its_formula_and_pickles():
    x = np.random.default_rng(1).uniform(size=(200, 3))
    y = x[:, 0] + np.tanh(4 * x[:, 1] - 2)
    network = pickle.loads(pickle.dumps(tc.FastLearningNetwork("pso", iterations=60).fit(x, y)))
    units = 1 / (1 + np.exp(-x @ network.hidden_[:3] - network.hidden_[3]))
    np.testing.assert_allclose(network.predict(x), np.hstack([x, units]) @ network.output_[:, 0], atol=1e-9)
    linear = np.c_[x, np.ones(200)]
    assert np.std(network.predict(x) - y) < 0.6 * np.std(linear @ np.linalg.lstsq(linear, y)[0] - y)


def test_mda8_is_the_highest_running_mean():
    hours = np.random.default_rng(1).uniform(20, 110, 72)
    expected = pd.Series(hours).rolling(8).mean().to_numpy().reshape(3, 24).max(axis=1)
    hours[50:] = np.nan
    days = tc.mda8(hours, "eu")
    assert days.o3[1] == pytest.approx(expected[1])
    assert days.windows[1] == 24 and days.valid.tolist() == [True, True, False]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tc.tvfemd([1.0, np.nan] * 20), "signal has a value that is missing"),
        (lambda: tc.tvfemd(np.ma.masked_equal(np.arange(40), 3)), "missing"),
        (lambda: tc.tvfemd(np.ones((20, 20))), "one dimension"),
        (lambda: tc.tvfemd([]), "16"),
        (lambda: tc.minimize(sum, [1], [0]), "lower|box"),
        (lambda: tc.minimize(sum, [0], [1], optimizer="best"), "best"),
        (lambda: tc.unb3m(lat=120, height=0, time="2020-01-01"), "lat: 120"),
        (lambda: tc.unb3m(lat=20, height=0, time=58000), "not numbers"),
        (lambda: tc.mda8(np.ones(24), "uk"), "uk"),
        (lambda: tc.GaussianProcess().fit([1, 2, 3], [1, 2]), "a target for each row"),
        (lambda: tc.GaussianProcess(noise=1).fit([1, 2], [1, 2]), "together"),
        (lambda: tc.GaussianProcess().fit([1, 2], [1, 2]).predict([[1, 2]]), "1 inputs, not 2"),
        (lambda: tc.FastLearningNetwork().predict([1]), "call fit"),
        (lambda: tc.FastLearningNetwork(iterations=1).fit([1, 2, 3], [1, 2, 4]).predict([[1, 2]]), "1 inputs, not 2"),
    ],
)
def test_bad_arrays_are_refused(call, message):
    with pytest.raises(tc.InputError, match=message):
        call()
