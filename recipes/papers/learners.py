"""The TumorTracer paper's four learners. Each scores one site against the rest, for every site."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from tumortracer_tools.arrays import Indices, Matrix
from tumortracer_tools.papers.tumortracer import site_forests

Learner = Callable[[Matrix, Indices, Matrix], Any]  # (values, their sites, new values) -> scores
COMPARISON_TREES = 100
_AIC_COST = 2


def random_forest(values: Matrix, codes: Indices, new: Matrix) -> Any:
    return site_forests(values, codes, [0], trees=COMPARISON_TREES).votes(new)


def _scaled(values: Matrix, new: Matrix) -> tuple[Any, Any]:
    """Counts become presence, and frequencies are standardised."""
    is_count = (values == values.round()).all(axis=0)
    centre, spread = values.mean(axis=0), values.std(axis=0) + 1e-9
    old, fresh = (np.where(is_count, part > 0, (part - centre) / spread) for part in (values, new))
    return old.astype(float), fresh.astype(float)


def _stepwise(values: Any, is_case: Any, new: Any) -> Any:
    """Add the feature with the best score test, for as long as that promises a lower AIC."""
    chosen: list[int] = []
    fitted, scores = np.full(len(values), is_case.mean()), np.full(len(new), is_case.mean())
    while True:
        root = np.sqrt(fitted * (1 - fitted))[:, None]
        basis = np.linalg.qr(root * np.column_stack([np.ones(len(values)), values[:, chosen]]))[0]
        weighted = root * values
        information = (weighted**2).sum(axis=0) - ((basis.T @ weighted) ** 2).sum(axis=0)
        gain = (values.T @ (is_case - fitted)) ** 2 / np.maximum(information, 1e-9)
        gain[chosen] = 0
        if gain.max() <= _AIC_COST:
            return scores
        chosen.append(int(gain.argmax()))
        # A faint penalty keeps a gene that separates perfectly from having an infinite weight.
        model = LogisticRegression(C=1e3, solver="newton-cholesky").fit(values[:, chosen], is_case)
        fitted, scores = (expit(model.decision_function(x[:, chosen])) for x in (values, new))


def stepwise_logistic(values: Matrix, codes: Indices, new: Matrix) -> Any:
    old, fresh = _scaled(values, new)
    return np.column_stack([_stepwise(old, codes == site, fresh) for site in np.unique(codes)])


def neural_network(values: Matrix, codes: Indices, new: Matrix) -> Any:
    old, fresh = _scaled(values, new)
    network = MLPClassifier((10,), solver="lbfgs", alpha=3, max_iter=100, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        scores = [network.fit(old, codes == s).predict_proba(fresh)[:, 1] for s in np.unique(codes)]
    return np.column_stack(scores)


def support_vector_machine(values: Matrix, codes: Indices, new: Matrix) -> Any:
    old, fresh = _scaled(values, new)
    kernel, across = (rbf_kernel(x, old, 1 / (old.shape[1] * old.var())) for x in (old, fresh))
    machine = SVC(kernel="precomputed")
    scores = [machine.fit(kernel, codes == s).decision_function(across) for s in np.unique(codes)]
    return np.column_stack(scores)


LEARNERS: dict[str, Learner] = {
    "random forest": random_forest,
    "stepwise logistic regression": stepwise_logistic,
    "neural network": neural_network,
    "support vector machine": support_vector_machine,
}
