"""Model files whose checksum is right, but whose content is not."""

import gzip
import hashlib
import re

import pytest

HEAD = '"workflow":"soil","made_by":"","settings":{},'


def signed(terracast, body):
    checksum = hashlib.sha256(f"{body}\n".encode()).hexdigest()
    return terracast.write("m", [f'{{"format":"terracast model","format_version":1,"sha256":"{checksum}",', body])


@pytest.mark.parametrize(
    "body",
    [
        HEAD + '"model":' + "[" * 100_000 + "]" * 100_000 + "}",
        HEAD + '"model":[1,true]}',
        HEAD + '"model":[1,',
        '"workflow":1,"model":{}}',
        '"workflow":"soil","made_by":"","settings":{"method":"auto"},"model":{}}',
    ],
    ids=["deep", "boolean", "unfinished", "no name", "settings"],
)
def test_a_wrong_layout_is_refused(terracast, body):
    assert "layout of a saved model" in terracast.refusal("soil", "predict", "--model", signed(terracast, body))


def test_a_network_with_too_few_weights_is_refused(terracast, root):
    text = gzip.decompress((root / "tests/models/v1/series-lstm.model.gz").read_bytes()).decode()
    body = re.sub(r'("weights":\s*\[)[^,]*,', r"\1", text.split("\n", 1)[1].rstrip())
    assert "too few weights" in terracast.refusal("series", "predict", "--model", signed(terracast, body))
