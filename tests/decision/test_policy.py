import json
import os
import subprocess
import sys

import numpy as np
import onnx
import pytest

from rlca import resources
from rlca.decision.policies.policy import load_policy
from rlca.errors import InputError
from rlca.vessel.description import load_vessel

LANXIN = load_vessel("lanxin")


def edited(tmp_path, edit):
    model = onnx.load(resources.find("model", "default"))
    card = json.loads({entry.key: entry.value for entry in model.metadata_props}["rlca"])
    edit(card)
    onnx.helper.set_model_props(model, {"rlca": json.dumps(card)} if card else {})
    onnx.save(model, tmp_path / "edited.onnx")
    return tmp_path / "edited.onnx"


def test_the_default_model_answers_a_batch_as_it_answers_one():
    policy = load_policy("default")
    inputs = np.random.default_rng(0).random((5, policy.inputs), np.float32)
    assert policy.q_values(inputs).shape == (5, policy.card.action_count)
    np.testing.assert_allclose(policy.q_values(inputs)[3:4], policy.q_values(inputs[3:4]), atol=1e-4)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda card: card.clear(), "no 'rlca' metadata"),
        (lambda card: card.update(format=3), "model format 3"),
        (lambda card: card["observation"]["own_features"].append("mood"), "no input called 'mood'"),
        (lambda card: card["actions"]["values"].reverse(), "actions are not among"),
        (lambda card: card.pop("coverage"), "metadata coverage"),
        (lambda card: card.update(load_policy("paper").card.model_dump(mode="json")), "network does not map"),
    ],
)
def test_a_mismatched_model_is_refused(tmp_path, edit, message):
    with pytest.raises(InputError, match=rf"edited\.onnx: .*{message}"):
        load_policy(edited(tmp_path, edit))


def test_a_file_that_is_no_model_is_refused(tmp_path):
    (tmp_path / "notes.onnx").write_text("not a model")
    with pytest.raises(InputError, match=r"notes\.onnx: not a usable ONNX model"):
        load_policy(tmp_path / "notes.onnx")


def test_weights_in_a_second_file_are_refused_even_from_the_folder_that_holds_it(tmp_path, monkeypatch):
    onnx.save(onnx.load(resources.find("model", "default")), tmp_path / "split.onnx", save_as_external_data=True)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=r"split\.onnx: its weights are in another file"):
        load_policy(tmp_path / "split.onnx")


def test_onnx_runtime_keeps_no_telemetry(tmp_path):
    """Left alone, it stores a device id and a queue of events to upload in the user's cache folder."""
    script = "from rlca.decision.policies.policy import load_policy; load_policy('default')"
    kept = {name: os.environ[name] for name in ("PYTHONPATH", "LD_LIBRARY_PATH") if name in os.environ}
    subprocess.run([sys.executable, "-c", script], env=kept | {"HOME": str(tmp_path)}, check=True)
    assert not list(tmp_path.rglob("*onnxruntime*"))


def test_the_card_knows_which_hulls_and_speeds_it_covers():
    card = load_policy("default").card
    card.check_covers(LANXIN.model_copy(update={"k_per_s": 0.355, "t_s": 1.65}), 2.5)
    card.check_covers(LANXIN.model_copy(update={"reference_speed_mps": 1.4, "k_per_s": 0.1775, "t_s": 1.32}), 5.6)
    # She hardly resists a turn, so K and T are both large, but she follows a heading as well as any.
    card.check_covers(LANXIN.model_copy(update={"k_per_s": 6.9, "t_s": 21.0}), 5.6)
    with pytest.raises(InputError, match="trained for a T of"):
        card.check_covers(LANXIN.model_copy(update={"t_s": 30.0}), 5.6)
    with pytest.raises(InputError, match="cruise speed"):
        card.check_covers(LANXIN, 18.0)
