"""Regenerate data/oracle.json: seeded tables, scored by scikit-learn and statsmodels.

Run `python3 tests/make_oracle.py` with both installed. It does not import kappa.
"""

import json
import math
import random
import warnings
from pathlib import Path

import sklearn
import statsmodels
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import cohens_kappa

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


def main():
    rng = random.Random(1960)
    tables = [draw_table(rng) for _ in range(TABLES)]
    results = [score(t, weights) for t in tables for weights in (None, "linear", "quadratic")]
    source = (
        f"kappa: scikit-learn {sklearn.__version__}; "
        f"the rest: statsmodels {statsmodels.__version__}"
    )
    rows = ",\n".join(map(json.dumps, results))
    path = Path(__file__).parent / "data" / "oracle.json"
    path.write_text(f'{{"source": "{source}", "results": [\n{rows}\n]}}\n', encoding="utf-8")


if __name__ == "__main__":
    main()
