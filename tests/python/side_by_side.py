"""Usage: side_by_side.py LIBRARY... | --write FILE. Imports and trains with each library in turn, in one process."""

import sys

import numpy as np
import pandas as pd


def ozone_days():
    draw, day = np.random.default_rng(1), np.arange(500)
    temp = 17 - 10 * np.cos(day / 58.1) + np.convolve(draw.normal(0, 1.5, 504), np.ones(5), "valid")
    o3 = np.maximum(40 + 3.5 * temp + draw.normal(0, 8, 500), 5)
    return pd.DataFrame({"time": pd.date_range("2020-01-01", periods=500), "o3": o3.round(), "temp": temp.round(1)})


def use_terracast():
    import terracast

    options = {"rule": "cn", "lat": 30, "horizon": "1d", "tune": 0, "quiet": True}
    return [
        terracast.ozone.predict(ozone_days(), method=method, **options).o3[0].item() for method in ("lightgbm", "lstm")
    ]


def use_lightgbm():
    import lightgbm

    days = ozone_days()
    trees = lightgbm.train({"verbosity": -1, "num_threads": 1}, lightgbm.Dataset(days[["temp"]], days.o3), 20)
    return trees.predict(days[["temp"]])[0].item()


def use_torch():
    import torch

    torch.manual_seed(1)
    network = torch.nn.LSTM(2, 4)
    network(torch.ones(5, 2))[0].sum().backward()
    return network.weight_ih_l0.grad.sum().item()


if __name__ == "__main__":
    if sys.argv[1] == "--write":
        ozone_days().to_csv(sys.argv[2], index=False)
    else:
        results = [(name, str(globals()[f"use_{name}"]())) for name in sys.argv[1:]]
        assert len(set(results)) == len(set(sys.argv[1:])), results  # Each gives the same before and after the others.
        print(sorted(set(results)))
