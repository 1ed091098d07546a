"""Jobs on a cluster of two worker processes, against the same in one process."""

import os
import signal

import numpy as np
import pandas as pd
import pytest
import terracast as tc
import xarray as xr
from distributed import Client, WorkerPlugin


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path_factory.mktemp("dask")}
    with Client(n_workers=2, threads_per_worker=1, **settings) as cluster:
        yield cluster


@pytest.fixture
def network(frame, probe):
    """Six stations, out of alphabetical order. One lacks a depth."""
    one, draw = frame(probe), np.random.default_rng(1)
    tables = [one.assign(station=name, sm_5cm=(one.sm_5cm + draw.normal(0, 0.002, 800)).round(4)) for name in "FBCDEA"]
    tables[2] = tables[2].drop(columns="sm_25cm")
    return pd.concat(tables, ignore_index=True)


def assert_equal(spread, alone):
    pd.testing.assert_frame_equal(spread, alone, check_exact=True)


@pytest.mark.parametrize(("workflow", "options"), [(tc.soil, {}), (tc.series, {"column": "sm_5cm", "method": "ar"})])
def test_stations(client, network, workflow, options):
    assert_equal(workflow.predict(network, client=client, **options), workflow.predict(network, **options))
    options = options | {"leads": [1, 4], "return_rows": True}
    spread, alone = workflow.evaluate(network, client=client, **options), workflow.evaluate(network, **options)
    assert_equal(spread[0], alone[0])
    assert_equal(spread[1], alone[1])


def test_training_scores_are_kept_for_each_station(client, network):
    options = {"column": "sm_5cm", "method": "tvfemd-fln", "agents": 4, "iterations": 2}
    short = network[network.station.isin(["A", "B"]) & (network.time < "2021-06-15")]
    spread, alone = tc.series.evaluate(short, client=client, **options), tc.series.evaluate(short, **options)
    assert_equal(spread[spread.station != "all"], alone[alone.station != "all"])


def test_files_are_joined_as_in_one_process_and_a_model_travels(client, network):
    for name, rows in network.groupby("station"):
        rows.drop(columns="station").to_csv(f"{name}.csv", index=False)
    files = ["A.csv", "B.csv", "D.csv"]
    model = tc.soil.fit(files)
    assert_equal(tc.soil.predict(files, model=model, client=client), tc.soil.predict(files, model=model))


def test_bad_stations_are_reported_and_the_rest_go_on(client, network):
    good = network[~network.station.isin(["B", "D"])]
    bad = network.astype({"sm_5cm": object}).drop(network.index[network.station == "D"][5:])
    bad.loc[900, "sm_5cm"] = "broken"
    with pytest.warns(tc.StationFailed) as heard:
        spread = tc.soil.predict(bad, client=client)
    assert_equal(spread, tc.soil.predict(good))
    assert sorted(spread.attrs["failed"]) == ["B", "D"] and "broken" in spread.attrs["failed"]["B"]
    assert sum(warning.category is tc.StationFailed for warning in heard) == 2
    with pytest.raises(tc.InputError, match="horizon"):
        tc.soil.predict(good, horizon="1h", client=client)


def test_backtests_with_different_steps_are_not_pooled(client, network):
    mixed = network[(network.station == "A") | ((network.station == "B") & (network.time.dt.hour == 0))]
    with pytest.raises(tc.InputError, match="choose one with step"):
        tc.series.evaluate(mixed, column="sm_5cm", method="persistence", client=client)


@pytest.mark.parametrize(
    "cutoffs", [{"count": 1}, {"count": 7}, {"first": "2022-01-01", "count": 6, "test": "2022-01-01/2022-01-15"}]
)
def test_cutoffs(client, terracast, pole, cutoffs):
    options = {"input": terracast.write("pole.csv", pole), "horizon": "10d", "return_rows": True, **cutoffs}
    spread, alone = tc.eop.evaluate(client=client, **options), tc.eop.evaluate(**options)
    assert_equal(spread[0], alone[0])
    assert_equal(spread[1], alone[1])


def test_grids(client, frame, stations, delays):
    options = {"input": frame(stations), "region": "96/104/32/60", "spacing": 0.3, "strain": True}  # Half is masked.
    xr.testing.assert_equal(tc.velocity.predict(client=client, **options), tc.velocity.predict(**options))
    options = {"input": frame(stations), "spacing": 0.3}
    xr.testing.assert_allclose(tc.velocity.predict(client=client, **options), tc.velocity.predict(**options), 1e-12)
    options = {"input": frame(delays), "region": "7/12/45/48", "spacing": 0.25, "height": 300, "orthometric": True}
    options["base"] = "unb3m"
    xr.testing.assert_allclose(tc.ztd.predict(client=client, **options), tc.ztd.predict(**options), 1e-12)
    with pytest.raises(tc.InputError, match="filter does not go with client"):
        tc.velocity.predict(frame(stations), spacing=1, filter="gaussian", client=client)


def test_a_killed_worker_loses_nothing(client, network, tmp_path):
    class KillOnce(WorkerPlugin):
        """Kills the first worker that starts a task while it holds a result."""

        def setup(self, worker):
            self.worker = worker

        def transition(self, key, start, finish, **details):
            if finish == "executing" and len(self.worker.data) > 0 and not (tmp_path / "killed").exists():
                (tmp_path / "killed").touch()
                os.kill(os.getpid(), signal.SIGKILL)

    client.register_plugin(KillOnce(), name="kill")
    spread = tc.soil.predict(network, client=client)
    client.unregister_worker_plugin("kill")
    assert (tmp_path / "killed").exists() and spread.attrs["failed"] == {}
    assert_equal(spread, tc.soil.predict(network))
