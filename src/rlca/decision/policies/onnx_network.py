"""An ONNX model as a function from observations to Q-values. This is the only user of ONNX Runtime."""

import os

from rlca.state import Floats

INPUT, OUTPUT = "observation", "q_values"
NO_FOLDER = f"{os.devnull}/"


class OnnxNetwork:
    """Runs on one thread of the CPU, from the model's own bytes alone."""

    def __init__(self, content: bytes) -> None:
        # Its official builds report to Microsoft. Only this, set before the import, keeps the uploader from starting.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # The network is too small to gain from threads, and idle ones spin on the boat's few cores.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # Weights kept in a second file would be sought in the current folder, and no bag would hold them.
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", NO_FOLDER)
        self._session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def __call__(self, observations: Floats) -> Floats:
        return self._session.run([OUTPUT], {INPUT: observations})[0]
