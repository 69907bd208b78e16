"""Measure how often each 95% interval holds the true kappa, in simulated studies.

Run `python3 tests/coverage_study.py`. It is seeded, takes a few minutes, and exits with 1 if
add-one falls below its target in any scenario.
"""

import itertools
import math
import random
import sys
import warnings
from collections import Counter
from pathlib import Path
from statistics import fmean

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
import kappa

STUDIES = 2_000
TARGET = 0.90
METHODS = ("wald", "add-one")
SIZES = (20, 50, 100, 300)
KAPPAS = (0.2, 0.4, 0.6, 0.8, 0.9)
TWO_LABELS = [(0.5, 0.5), (0.8, 0.2), (0.9, 0.1), (0.95, 0.05)]
MORE_LABELS = [(0.25,) * 4, (0.7, 0.2, 0.1), (0.95, 0.03, 0.02), (0.1, 0.2, 0.4, 0.2, 0.1)]
DESIGNS = [
    *itertools.product(TWO_LABELS, [None]),
    *itertools.product(MORE_LABELS, [None, "linear", "quadratic"]),
]


def mixture(true_kappa, shares):
    """Return cell shares whose kappa is `true_kappa` under every weighting."""
    return [
        [true_kappa * p * (i == j) + (1 - true_kappa) * p * q for j, q in enumerate(shares)]
        for i, p in enumerate(shares)
    ]


def opposite_ends(rate):
    """Return five grades with 20% of items one step apart and `rate` four, and their kappa."""
    by_distance = [(0.8 - rate) / 5, 0.2 / 8, 0, 0, rate / 2]
    cells = [[by_distance[abs(i - j)] for j in range(5)] for i in range(5)]
    shares = [sum(row) for row in cells]
    chance = sum(shares[i] * shares[j] * (i - j) ** 2 for i in range(5) for j in range(5))
    return cells, 1 - (0.2 + 16 * rate) / chance


def simulate(rng, cells, true_kappa, weights, size):
    """Return each method's (coverage, mean width), and wald's coverage where it is unmarked."""
    labels = range(len(cells))
    pairs, shares = list(itertools.product(labels, labels)), list(itertools.chain(*cells))
    intervals = {name: [] for name in (*METHODS, "unmarked wald")}
    for _ in range(STUDIES):
        drawn = Counter(rng.choices(pairs, shares, k=size))
        table = [[drawn[i, j] for j in labels] for i in labels]
        estimate = kappa.agreement_from_table(table, weights=weights).overall
        if not math.isnan(estimate.kappa):
            for method in METHODS:
                intervals[method].append(estimate.interval(method=method))
            if not estimate.small_counts:
                intervals["unmarked wald"].append(intervals["wald"][-1])
    return {
        name: (fmean(a <= true_kappa <= b for a, b in found), fmean(b - a for a, b in found))
        for name, found in intervals.items()
        if len(found) >= STUDIES / 4
    }


def summarise(title, results):
    print(f"{title}: {len(results)} scenarios of {STUDIES:,} studies")
    for name in (*METHODS, "unmarked wald"):
        found = {scenario: result[name] for scenario, result in results.items() if name in result}
        coverage, width = zip(*found.values())
        print(
            f"  {name:<14} worst {min(coverage):.1%}, mean {fmean(coverage):.1%}, "
            f"mean width {fmean(width):.2f}; worst at {min(found, key=found.get)}"
        )


def main():
    warnings.simplefilter("ignore", kappa.KappaWarning)
    rng = random.Random(1969)
    mixtures = {
        (size, true, shares, weights): simulate(rng, mixture(true, shares), true, weights, size)
        for size, true, (shares, weights) in itertools.product(SIZES, KAPPAS, DESIGNS)
    }
    summarise("Mixtures (items, kappa, shares, weights)", mixtures)
    outliers = {
        (size, rate): simulate(rng, *opposite_ends(rate), "quadratic", size)
        for size, rate in itertools.product(SIZES, (0.005, 0.01, 0.02, 0.05))
    }
    summarise("Rare opposite-end errors (items, rate), no target", outliers)
    return int(min(result["add-one"][0] for result in mixtures.values()) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
