"""The kinds of NumPy array, by the names that annotations use."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Mask = NDArray[np.bool_]
Ints = NDArray[np.int64]
Indices = NDArray[np.intp]  # of rows or columns
Floats = NDArray[np.float64]
Floats32 = NDArray[np.float32]
Matrix = NDArray[np.float32]  # a row a sample
Probabilities = NDArray[np.float64]  # samples by classes or sites
