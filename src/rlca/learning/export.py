"""A torch network as the ONNX model that the boat runs."""

import copy
import io
import warnings
from collections.abc import Mapping

import numpy as np
import onnx
import torch

from rlca.decision.policies.onnx_network import INPUT, OUTPUT, OnnxNetwork
from rlca.state import Floats

OPSET = 17
TOLERANCE = 1e-4  # Of the largest Q-value.


def to_onnx(network: torch.nn.Module, observations: Floats, metadata: Mapping[str, str]) -> bytes:
    """The model file's content, once ONNX Runtime has given torch's Q-values for `observations`."""
    network = copy.deepcopy(network).cpu().eval()
    examples = torch.as_tensor(observations, dtype=torch.float32)
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but takes a tenth of a second and needs no further package.
        warnings.simplefilter("ignore", DeprecationWarning)
        torch.onnx.export(
            network,
            (examples[:1],),
            buffer,  # type: ignore[arg-type]
            input_names=[INPUT],
            output_names=[OUTPUT],
            dynamic_axes={INPUT: {0: "batch"}, OUTPUT: {0: "batch"}},
            opset_version=OPSET,
            dynamo=False,
        )
    with torch.no_grad():
        expected = network(examples).numpy()
    model = onnx.load_from_string(buffer.getvalue())
    # Shape inference loses the number of actions behind a slice.
    model.graph.output[0].type.tensor_type.shape.dim[1].dim_value = expected.shape[1]
    onnx.helper.set_model_props(model, dict(metadata))
    content = model.SerializeToString()
    error = np.abs(OnnxNetwork(content)(examples.numpy()) - expected).max()
    if not error <= TOLERANCE * max(1.0, np.abs(expected).max()):
        raise RuntimeError(f"the exported model differs from the torch network by {error:.3g}")
    return content
