"""The figures of cart evaluate, and importance."""

import numpy as np
import pytest
from sklearn import metrics as peer
from tables import dataset_of, grown

from cart_cli.learn.fit import fit
from cart_cli.learn.metrics import measure
from cart_cli.learn.predict import Predictor
from cart_cli.model.settings import Settings


def measured(settings, labels, weighted):
    rng = np.random.default_rng(0)
    tables = []
    for _ in range(2):
        x = rng.random((2, 200))
        y = x.sum(axis=0) + rng.standard_normal(200) / 3
        y = np.digitize(y, np.linspace(0.4, 1.6, labels + 1)[1:-1]).astype(str) if labels else y
        tables.append(dataset_of(x.tolist(), y.tolist(), rng.random(200) + 0.1 if weighted else None))
    tree, test = fit(tables[0], settings).tree, tables[1]
    leaf = Predictor(tree).leaves(test.x)
    return measure(tree, test, leaf), tree, test, leaf


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("labels", [2, 3])
def test_classification_agrees_with_scikit_learn(labels, weighted):
    got, tree, test, leaf = measured(Settings("gini", depth=3), labels, weighted)
    pair, weight = (test.y, tree.nodes.prediction[leaf]), {"sample_weight": test.weights}
    assert got["accuracy"] == pytest.approx(peer.accuracy_score(*pair, **weight))
    assert got["balanced_accuracy"] == pytest.approx(peer.balanced_accuracy_score(*pair, **weight))
    np.testing.assert_allclose(got["confusion"], peer.confusion_matrix(*pair, **weight))
    assert list(got["precision"].values()) == pytest.approx(peer.precision_score(*pair, average=None, **weight))
    assert list(got["recall"].values()) == pytest.approx(peer.recall_score(*pair, average=None, **weight))
    assert got["baseline"]["balanced_accuracy"] == pytest.approx(1 / labels)
    auc = pytest.approx(peer.roc_auc_score(test.y, tree.probabilities[leaf, 1], **weight)) if labels == 2 else None
    assert got.get("auc") == auc


@pytest.mark.parametrize("weighted", [False, True])
def test_regression_agrees_with_scikit_learn(weighted):
    got, tree, test, leaf = measured(Settings("squared-error", depth=3), 0, weighted)
    scores = {"mse": peer.mean_squared_error, "rmse": peer.root_mean_squared_error}
    for key, score in (scores | {"mae": peer.mean_absolute_error, "r2": peer.r2_score}).items():
        for figures, node in ((got, leaf), (got["baseline"], leaf * 0)):
            assert figures[key] == pytest.approx(score(test.y, tree.nodes.prediction[node], sample_weight=test.weights))


def test_cost_is_the_mean_loss():
    got, *_ = measured(Settings("gini", depth=3, loss=((0, 1), (5, 0))), 2, False)
    assert got["cost"] == pytest.approx((got["confusion"][0][1] + 5 * got["confusion"][1][0]) / 200)


def test_importance_is_the_share_of_the_gain_with_and_without_surrogates():
    # x0 gains 200 at the root, where x1 mimics it for 7 rows of 8; then x2 gains 4 on each side.
    columns = [[1.0] * 4 + [2.0] * 4, [1.0] * 3 + [2.0] * 5, [1.0, 2.0] * 4]
    document = grown(columns, [0.0, 2.0] * 2 + [10.0, 12.0] * 2, Settings("squared-error", depth=2, surrogates=1))
    assert document["importance"] == pytest.approx({"x0": 200 / 208, "x2": 8 / 208})
    assert document["importance_with_surrogates"] == pytest.approx({"x0": 200 / 358, "x1": 150 / 358, "x2": 8 / 358})
