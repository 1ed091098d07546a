"""Model files whose checksum is right, but whose JSON is not a model's."""

import hashlib

import pytest

HEAD = '"workflow":"soil","made_by":"","settings":{},'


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
    checksum = hashlib.sha256(f"{body}\n".encode()).hexdigest()
    lines = [f'{{"format":"terracast model","format_version":1,"sha256":"{checksum}",', body]
    assert "layout of a saved model" in terracast.refusal("soil", "predict", "--model", terracast.write("m", lines))
