"""Measure how often each 95% interval holds the true kappa, in simulated studies.

Run `python3 tests/coverage_study.py`. It is seeded, takes many minutes, and exits with 1 if
add-one covers less than 90% in any scenario of the first or the third kind below.

Each scenario draws 2,000 studies. "Unmarked" is wald where the report does not call it unreliable.

- Two raters, 320 scenarios: 20 to 300 items, kappa 0.2 to 0.9, and 2 to 5 labels from balanced to
  95:5, with and without weights.
- Opposite ends, 16 scenarios: five grades with quadratic weights, and 0.5% to 5% of the items
  rated at opposite ends of the scale. A small study often has none, so there is no target.
- Three raters, 180 scenarios: 20 to 200 items, kappa 0.2 to 0.9, and the four other coefficients.
- Measurements and grades, 12 scenarios each: two raters, 20 to 300 items, and three levels of
  noise. The first is interval alpha on a skewed quantity, and the second ordinal alpha on five
  grades. The true value is that of the 50,000 items from which the studies are drawn. No target.

    scenarios       interval   worst coverage   mean coverage   mean width
    two raters      wald                11.0%           81.1%         0.36
                    unmarked            82.2%           94.6%         0.34
                    add-one             92.0%           96.6%         0.49
    opposite ends   wald                54.1%           78.2%         0.21
                    unmarked            64.6%           83.4%         0.23
                    add-one             86.8%           95.5%         0.27
    three raters    wald                18.8%           80.9%         0.25
                    unmarked            89.9%           94.6%         0.25
                    add-one             91.5%           97.6%         0.37
    measurements    wald                67.6%           80.3%         0.20
                    unmarked            72.6%           82.3%         0.17
                    add-one             89.6%           95.5%         0.29
    grades          wald                71.5%           90.3%         0.22
                    unmarked            90.4%           93.6%         0.19
                    add-one             94.5%           97.9%         0.27
"""

import bisect
import itertools
import math
import random
import sys
import warnings
from collections import Counter
from pathlib import Path
from statistics import fmean, pvariance

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
import kappa

STUDIES = 2_000
POPULATION = 50_000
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
PANEL_DESIGNS = [
    *itertools.product([(0.5, 0.5), (0.95, 0.05), (0.7, 0.2, 0.1)], [None]),
    ((0.95, 0.03, 0.02), "linear"),
    ((0.1, 0.2, 0.4, 0.2, 0.1), "quadratic"),
]
PANELS = (20, 50, 200), (0.2, 0.6, 0.9), PANEL_DESIGNS, ("fleiss", "alpha", "ac1", "pabak")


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


def from_table(cells, weights):
    """Return a function that draws two raters' study of some size, and scores it."""
    labels = range(len(cells))
    pairs, shares = list(itertools.product(labels, labels)), list(itertools.chain(*cells))

    def draw(rng, size):
        drawn = Counter(rng.choices(pairs, shares, k=size))
        table = [[drawn[i, j] for j in labels] for i in labels]
        return kappa.agreement_from_table(table, weights=weights).overall

    return draw


def from_panel(true_kappa, shares, coefficient, weights):
    """Return such a function for three raters, and the coefficient's true value.

    Each rater sees an item's true label, or else guesses by the shares. Two of them both see it
    `true_kappa` of the time, so each pair's cells are those of `mixture`.
    """
    labels, skill = range(len(shares)), math.sqrt(true_kappa)

    def draw(rng, size):
        truths = rng.choices(labels, shares, k=size)
        guesses = [zip(truths, rng.choices(labels, shares, k=size)) for _ in range(3)]
        raters = [[a if rng.random() < skill else b for a, b in each] for each in guesses]
        how = {"labels": labels, "weights": weights, "coefficient": coefficient}
        return kappa.agreement(*raters, **how).overall

    q, power = len(shares), {None: 0, "linear": 1, "quadratic": 2}[weights]
    pairs = itertools.product(labels, labels)
    credit = {(i, j): 1 if i == j else 1 - (abs(i - j) / (q - 1)) ** power for i, j in pairs}
    pooled = sum(earned * shares[i] * shares[j] for (i, j), earned in credit.items())
    chance = {
        "ac1": sum(credit.values()) * (1 - sum(p * p for p in shares)) / (q * (q - 1)),
        "pabak": sum(credit.values()) / q**2,
    }.get(coefficient, pooled)
    return draw, (true_kappa + (1 - true_kappa) * pooled - chance) / (1 - chance)


def measurements(rng, noise):
    """Return two raters' whole-number readings of a log-normal quantity, off by a factor each."""
    sizes = [rng.lognormvariate(1.5, 0.8) for _ in range(POPULATION)]
    return [[round(size * rng.lognormvariate(0, noise)) for _ in range(2)] for size in sizes]


def grades(rng, noise):
    """Return two raters' grades of a normal quantity. Half are the lowest of five."""
    levels = [rng.gauss(0, 1) for _ in range(POPULATION)]
    cuts = [0, 0.6, 1.2, 1.8]
    return [[bisect.bisect(cuts, rng.gauss(level, noise)) for _ in range(2)] for level in levels]


def from_population(pairs, weights):
    """Return such a function for items drawn from many, and the alpha of them all."""

    def draw(rng, size):
        raters = zip(*rng.choices(pairs, k=size))
        return kappa.agreement(*raters, weights=weights, coefficient="alpha").overall

    ratings = sorted(itertools.chain(*pairs))
    place = {rating: rating for rating in ratings}
    if weights == "ordinal":
        place = {x: bisect.bisect_left(ratings, x) + bisect.bisect(ratings, x) for x in place}
    seen = fmean((place[first] - place[second]) ** 2 for first, second in pairs)
    return draw, 1 - seen / (2 * pvariance([place[rating] for rating in ratings]))


def simulate(rng, draw, true_kappa, size):
    """Return each method's (coverage, mean width), and wald's coverage where it is unmarked."""
    intervals = {name: [] for name in (*METHODS, "unmarked wald")}
    for _ in range(STUDIES):
        estimate = draw(rng, size)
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
        (size, true, shares, weights): simulate(
            rng, from_table(mixture(true, shares), weights), true, size
        )
        for size, true, (shares, weights) in itertools.product(SIZES, KAPPAS, DESIGNS)
    }
    summarise("Mixtures (items, kappa, shares, weights)", mixtures)
    outliers = {}
    for size, rate in itertools.product(SIZES, (0.005, 0.01, 0.02, 0.05)):
        cells, true = opposite_ends(rate)
        outliers[size, rate] = simulate(rng, from_table(cells, "quadratic"), true, size)
    summarise("Rare opposite-end errors (items, rate), no target", outliers)
    panels = {
        (size, true, shares, name, weights): simulate(
            rng, *from_panel(true, shares, name, weights), size
        )
        for size, true, (shares, weights), name in itertools.product(*PANELS)
    }
    summarise("Three raters (items, kappa, shares, coefficient, weights)", panels)
    for population, weights in [(measurements, "interval"), (grades, "ordinal")]:
        scales = {
            (size, noise): simulate(rng, *from_population(population(rng, noise), weights), size)
            for size, noise in itertools.product(SIZES, (0.1, 0.3, 0.6))
        }
        summarise(f"Alpha with {weights} weights (items, noise), no target", scales)
    return int(min(each["add-one"][0] for each in [*mixtures.values(), *panels.values()]) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
