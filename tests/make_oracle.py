"""Regenerate the peers' results for seeded data. It does not import kappa.

data/oracle.json holds tables, scored by scikit-learn and statsmodels. data/oracle-studies.json
holds studies of two to six raters with gaps, scored by irrCAC. Run `python3 tests/make_oracle.py`
with all three installed; irrCAC pins an old pandas, so install it with `--no-deps`.
"""

import json
import math
import random
import warnings
from importlib.metadata import version
from pathlib import Path

import pandas
from irrCAC.raw import CAC
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import cohens_kappa

STUDIES = 30
IRRCAC_METHODS = {"fleiss": "fleiss", "alpha": "krippendorff", "ac1": "gwet", "pabak": "bp"}
IRRCAC_NAMES = {"kappa": "coefficient_value", "observed": "pa", "expected": "pe", "se": "se"}
TABLES = 120
STATSMODELS_NAMES = {
    "se": "std_kappa",
    "se_null": "std_kappa0",
    "p_value": "pvalue_two_sided",
    "low": "kappa_low",
    "high": "kappa_upp",
}


def draw_table(rng):
    """Draw a small or large, full or sparse table, in which at least two labels are used."""
    while True:
        size, most = rng.randint(2, 7), rng.choice([3, 20, 500, 100_000])
        filled, boost = rng.choice([0.3, 0.7, 1]), rng.choice([1, 1, 5, 30])
        table = [
            [rng.randint(0, most * (boost if i == j else 1)) for j in range(size)]
            for i in range(size)
        ]
        table = [[count if rng.random() < filled else 0 for count in row] for row in table]
        if sum(any(row) or any(col) for row, col in zip(table, zip(*table))) > 1:
            return table


def score(table, weights):
    labels = list(range(len(table)))
    first, second, counts = zip(*((i, j, table[i][j]) for i in labels for j in labels))
    kappa = cohen_kappa_score(first, second, labels=labels, weights=weights, sample_weight=counts)
    with warnings.catch_warnings(action="ignore"):  # square roots of a variance just below 0
        peer = cohens_kappa(table, wt=weights)
    values = {ours: float(peer[theirs]) for ours, theirs in STATSMODELS_NAMES.items()}
    finite = {name: value if math.isfinite(value) else None for name, value in values.items()}
    return {"table": table, "weights": weights, "kappa": kappa, **finite}


def draw_study(rng):
    """Draw (labels, items). An item may lack ratings, and a label may go unused."""
    labels = list(range(1, rng.randint(3, 7)))
    used = sorted(rng.sample(labels, rng.randint(2, len(labels))))
    raters, gaps, skill = rng.randint(2, 6), rng.choice([0, 0.2, 0.5]), rng.random()
    items = [[used[0]] * raters, [used[1]] * raters]
    for truth in rng.choices(used, k=rng.randint(4, 25)):
        ratings = [truth if rng.random() < skill else rng.choice(used) for _ in range(raters)]
        items.append([None if rng.random() < gaps else rating for rating in ratings])
    return labels, items


def score_study(labels, items, coefficient, weights):
    frame = pandas.DataFrame(items, dtype=float).dropna(thresh=2)
    peer = CAC(frame, weights=weights or "identity", categories=labels, digits=12)
    found = getattr(peer, IRRCAC_METHODS[coefficient])()["est"]
    figures = {ours: float(found[theirs]) for ours, theirs in IRRCAC_NAMES.items()}
    return {"coefficient": coefficient, "weights": weights, **figures}


def study_results(rng):
    """Score a study by every coefficient: unweighted, weighted, and for its first label."""
    labels, items = draw_study(rng)
    first = items[0][0]
    this_or_not = [[rating and int(rating == first) for rating in item] for item in items]
    scores = []
    for name in IRRCAC_METHODS:
        for weights in (None, rng.choice(["linear", "quadratic"])):
            scores.append(score_study(labels, items, name, weights))
        scores.append({"category": first, **score_study([0, 1], this_or_not, name, None)})
    return {"labels": labels, "items": items, "scores": scores}


def store(name, source, results):
    rows = ",\n".join(map(json.dumps, results))
    path = Path(__file__).parent / "data" / name
    path.write_text(f'{{"source": "{source}", "results": [\n{rows}\n]}}\n', encoding="utf-8")


def main():
    rng = random.Random(1960)
    tables = [draw_table(rng) for _ in range(TABLES)]
    results = [score(t, weights) for t in tables for weights in (None, "linear", "quadratic")]
    source = (
        f"kappa: scikit-learn {version('scikit-learn')}; "
        f"the rest: statsmodels {version('statsmodels')}"
    )
    store("oracle.json", source, results)
    rng = random.Random(2014)
    results = [study_results(rng) for _ in range(STUDIES)]
    store("oracle-studies.json", f"irrCAC {version('irrCAC')} for Python", results)


if __name__ == "__main__":
    main()
