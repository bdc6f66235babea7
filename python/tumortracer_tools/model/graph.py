"""One ONNX graph, with the test vectors that prove this runtime computes it rightly."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import onnxruntime

from tumortracer_tools.arrays import Matrix, Probabilities
from tumortracer_tools.errors import InputError

TOLERANCE = 1e-4
_ROWS_AT_ONCE = 2048


@dataclass
class Graph:
    """Maps a float32 `features` matrix to `probabilities`."""

    read_onnx: Callable[[], bytes]  # most runs need only a few of a model's graphs
    test_input: Matrix
    test_output: Probabilities
    source: str = "the new model"
    threads: int = 1

    def run(self, features: Matrix) -> Probabilities:
        # A forest given NaN answers wrongly without complaint.
        if not np.isfinite(features).all():
            raise ValueError("features must be finite")
        if not len(features):
            return np.empty((0, self.test_output.shape[1]))
        starts = range(0, len(features), _ROWS_AT_ONCE)
        parts = [_run(self._session, features[at : at + _ROWS_AT_ONCE]) for at in starts]
        return np.concatenate(parts)

    @cached_property
    def _session(self) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        # Setting both counts also turns off thread pinning, which fails under Slurm.
        options.intra_op_num_threads = self.threads
        options.inter_op_num_threads = 1
        options.log_severity_level = 4
        onnx = self.read_onnx()
        try:
            session = onnxruntime.InferenceSession(onnx, options, ["CPUExecutionProvider"])
            error = np.abs(_run(session, self.test_input) - self.test_output).max()
        except Exception as failure:  # onnxruntime's errors share no narrower base class
            raise InputError(f"the model is damaged ({failure})", self.source) from failure
        if not error <= TOLERANCE:
            raise InputError(
                f"the model fails its own test vectors by {error:.2g}: it is damaged, or "
                f"onnxruntime {onnxruntime.__version__} computes it differently",
                self.source,
            )
        return session


def _run(session: onnxruntime.InferenceSession, features: Matrix) -> Probabilities:
    (output,) = session.run(["probabilities"], {"features": features.astype(np.float32)})
    return np.asarray(output, dtype=np.float64)
