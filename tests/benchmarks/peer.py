"""The script that a user would write instead of running cart, with pandas and scikit-learn or XGBoost.

peer.py grow DATA MODEL '{"classes": true, "max_depth": 3}' | predict MODEL DATA OUT | evaluate MODEL DATA
"""

import json
import pickle
import sys
from pathlib import Path

import pandas as pd


def estimator(classes=False, xgboost=None, threads=None, **options):
    if xgboost:
        from xgboost import XGBRegressor

        return XGBRegressor(
            n_estimators=1, learning_rate=1, reg_lambda=0, tree_method=xgboost, n_jobs=threads, **options
        )
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    return (DecisionTreeClassifier if classes else DecisionTreeRegressor)(random_state=0, **options)


def grow(data, saved, options):
    x, options = pd.read_csv(data), json.loads(options)
    y, weights = x.pop("y"), x.pop("w") if "w" in x else None
    for name in [name for name in x if name.startswith("c")]:
        x[name] = x[name].astype("category").cat.codes  # Cheaper than one-hot encoding, though a weaker model.
    folds = options.pop("folds", 0)
    model = estimator(**options).fit(x, y, sample_weight=weights)
    if folds:
        from sklearn.model_selection import cross_val_score

        cross_val_score(model, x, y, cv=folds)
    Path(saved).write_bytes(pickle.dumps(model))


def predict(saved, data, out):
    model = pickle.loads(Path(saved).read_bytes())
    pd.DataFrame({"prediction": model.predict(pd.read_csv(data).drop(columns="y"))}).to_csv(out, index=False)


def evaluate(saved, data):
    x = pd.read_csv(data)
    y = x.pop("y")
    print(pickle.loads(Path(saved).read_bytes()).score(x, y))


if __name__ == "__main__":
    {"grow": grow, "predict": predict, "evaluate": evaluate}[sys.argv[1]](*sys.argv[2:])
