"""Every node of thousands of small trees, against exact fractions."""

import random
from dataclasses import replace

import pytest
from oracle import Oracle
from tables import CRITERIA, grown, random_table

from cart_cli.model.settings import Settings

pytestmark = pytest.mark.parametrize("criterion", CRITERIA)


def random_settings(rng, criterion):
    return Settings(
        criterion,
        depth=rng.choice([None, None, 2, 3]),
        min_split=rng.choice([2, 2, 5]),
        min_leaf=rng.choice([1, 1, 2, 3]),
        split_pure=rng.random() < 0.2,
    )


def random_costs(rng, settings, y):
    size = len(set(y))
    if settings.criterion == "squared-error" or size < 2:
        return settings
    shares = [rng.randint(1, 3) for _ in range(size)]
    priors = tuple(share / sum(shares) for share in shares)
    loss = tuple(tuple(float(j != k and rng.randint(1, 3)) for k in range(size)) for j in range(size))
    return replace(settings, priors=rng.choice([None, priors]), loss=rng.choice([None, loss]))


def test_numeric_tables(criterion, path):
    for seed in range(150):
        rng = random.Random(f"{criterion} {path} {seed}")
        columns, y = random_table(rng, criterion, rng.randint(1, 20))
        settings = random_settings(rng, criterion)
        Oracle(columns, y, settings).check(grown(columns, y, settings)["nodes"])


def test_gaps_categories_weights_priors_and_losses(criterion, path):
    for seed in range(70):
        rng = random.Random(f"{criterion} {path} {seed}")
        categories = rng.random() < 0.5
        columns, y = random_table(rng, criterion, rng.randint(2, 22), gaps=0.3, categories=categories)
        settings = replace(random_costs(rng, random_settings(rng, criterion), y), surrogates=rng.choice([0, 1, 5]))
        if categories:  # With a least size, the cuts of an order are not all the subsets.
            settings = replace(settings, min_leaf=1)
        weights = rng.choice([None, rng.choices([1, 2, 3], k=len(y)), rng.choices([0.125, 0.5, 1000.0], k=len(y))])
        Oracle(columns, y, settings, weights).check(grown(columns, y, settings, weights)["nodes"])
