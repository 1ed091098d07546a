"""The cost of a station on a Dask cluster, beside that in one process. It runs in the project's own environment."""

import io
import time

import inputs
import pandas as pd
import terracast
from distributed import Client

STATIONS = 1000


def probes(count: int) -> pd.DataFrame:
    return pd.read_csv(io.StringIO("\n".join(inputs.probes(count))), parse_dates=["time"])


def main() -> None:
    table = probes(STATIONS)
    began = time.process_time()
    alone = terracast.soil.predict(table[: len(table) // 20], threads=1, quiet=True)
    single = 20 * (time.process_time() - began)
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        terracast.soil.predict(probes(4), client=client, quiet=True)
        began, workers = time.process_time(), -sum(client.run(time.process_time).values())
        spread = terracast.soil.predict(table, client=client, quiet=True)
        own, workers = time.process_time() - began, workers + sum(client.run(time.process_time).values())
    assert spread[: len(alone)].equals(alone) and spread["station"].nunique() == STATIONS
    print(f"\nsoil predict, {STATIONS} stations, {table.memory_usage().sum() / 1e6:.0f} MB: CPU per station")
    for name, seconds in {"one process": single, "Dask workers": workers, "client and scheduler": own}.items():
        print(f"  {name:34}{1000 * seconds / STATIONS:9.1f} ms")


if __name__ == "__main__":
    main()
