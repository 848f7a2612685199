import numpy as np
import pytest
from safetensors.numpy import save_file

from tonguetip.errors import ModelError
from tonguetip.store import FORMAT_VERSION, HEADER_KEY, load_arrays, load_network, save_arrays

TRANSPOSED = np.arange(600.0).reshape(20, 30).T


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "new folder" / "модель"
    save_arrays(path, "toy", {"phones": ["θ"]}, {"weights": TRANSPOSED})
    return path


def test_arrays_and_settings_come_back(path):
    stored = load_arrays(path, "toy")
    assert stored.header == {"format": FORMAT_VERSION, "kind": "toy", "phones": ["θ"]}
    np.testing.assert_array_equal(stored.arrays["weights"], TRANSPOSED)
    assert list(path.parent.iterdir()) == [path]


def test_another_kind_is_named(path):
    with pytest.raises(ModelError, match="kind 'toy', not 'hmm'"):
        load_arrays(path, "hmm")


def test_a_newer_format_asks_for_an_upgrade(path):
    save_arrays(path, "toy", {"format": FORMAT_VERSION + 1}, {})
    with pytest.raises(ModelError, match="upgrade"):
        load_arrays(path, "toy")


@pytest.mark.parametrize("header", [None, "{", "[]", "{}", '{"format": "1", "kind": "toy"}'])
def test_a_foreign_header_is_refused(path, header):
    save_file({}, path, metadata=header and {HEADER_KEY: header})
    with pytest.raises(ModelError, match="not a tonguetip model"):
        load_arrays(path, "toy")


@pytest.mark.parametrize("load", [load_arrays, load_network])
@pytest.mark.parametrize("kept", [0, 5, 50, -1])
def test_a_cut_file_is_called_damaged(path, load, kept):
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(ModelError, match="is damaged"):
        load(path, "toy")


@pytest.mark.parametrize("load", [load_arrays, load_network])
def test_a_missing_file_is_named(tmp_path, load):
    with pytest.raises(ModelError, match=r"there is no model at .*absent"):
        load(tmp_path / "absent", "toy")
