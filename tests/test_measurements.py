"""Interval and ordinal weights on many different values, against formulas that need no grid."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product
from statistics import fmean, pvariance, variance
from unittest import mock

from kappa import _Credit, agreement, compute_kappa
from tests.support import Case


def measured(items, raters=2, spread=1):
    """Return each rater's measurements, which are skewed, and nearly all different."""
    rng = random.Random(items)
    sizes = [rng.lognormvariate(0, spread) for _ in range(items)]
    return [[round(size + rng.gauss(bias / 9, 0.4), 6) for size in sizes] for bias in range(raters)]


def alpha_by_variances(raters):
    everyones = [value for rater in raters for value in rater]
    return 1 - fmean(map(variance, zip(*raters))) / variance(everyones)


def cohen_on_a_grid(first, second):
    """Return kappa and its two variances, by Fleiss, Cohen and Everitt's (1969) own sums."""
    n, values = len(first), {*first, *second}
    span = max(values) - min(values)
    weight = {(x, y): 1 - Fraction(x - y, span) ** 2 for x, y in product(values, repeat=2)}
    seen = {pair: Fraction(count, n) for pair, count in Counter(zip(first, second)).items()}
    chance = {(x, y): Fraction(first.count(x) * second.count(y), n * n) for x, y in weight}
    po, pe = (sum(p * weight[pair] for pair, p in each.items()) for each in (seen, chance))
    row = {x: sum(weight[x, y] for y in second) / n for x in values}
    col = {y: sum(weight[x, y] for x in first) / n for y in values}
    terms = {(x, y): weight[x, y] * (1 - pe) - (row[x] + col[y]) * (1 - po) for x, y in seen}
    spread = sum(p * terms[pair] ** 2 for pair, p in seen.items()) - (po * pe - 2 * pe + po) ** 2
    null = sum(p * (weight[x, y] - row[x] - col[y]) ** 2 for (x, y), p in chance.items()) - pe**2
    return (po - pe) / (1 - pe), spread / (n * (1 - pe) ** 4), null / (n * (1 - pe) ** 2)


class SmallStudies(Case):
    def test_moments_give_what_the_grid_gives(self):
        rng = random.Random(1969)
        for _ in range(30):
            values = rng.sample(range(-50, 1000), rng.randint(3, 8))
            first, second = (values + rng.choices(values, k=9) for _ in "ab")
            rng.shuffle(second)
            overall = agreement(first, second, weights="interval").overall
            found = overall.kappa, overall.se**2, overall.se_null**2
            self.assert_close(found, list(map(float, cohen_on_a_grid(first, second))))


class LargeStudies(Case):
    def test_cohens_is_lins_concordance(self):
        first, second = measured(1500)
        apart = fmean((x - y) ** 2 for x, y in zip(first, second))
        unrelated = pvariance(first) + pvariance(second) + (fmean(first) - fmean(second)) ** 2
        result = agreement(first, second, weights="interval")
        self.assertGreater(len(result.labels), 2900)
        self.assert_close([result.kappa], [1 - apart / unrelated])
        self.assert_notices(result)

    def test_alpha_compares_the_variance_within_items_with_that_of_all_ratings(self):
        raters = measured(1000, raters=3)
        result = agreement(*raters, weights="interval", coefficient="alpha")
        self.assert_close([result.kappa], [alpha_by_variances(raters)])

    def test_an_outlier_does_not_drown_the_rest_in_rounding(self):
        raters = [[outlier, *rater] for outlier, rater in zip((-999, 0.5), measured(10_000))]
        result = agreement(*raters, weights="interval", coefficient="alpha")
        self.assert_close([result.kappa], [alpha_by_variances(raters)], within=1e-11)

    def test_ordinal_alpha_is_that_of_the_ranks(self):
        raters = measured(700)
        rank = {value: index for index, value in enumerate(sorted(raters[0] + raters[1]))}
        self.assertEqual(len(rank), 1400)
        result = agreement(*raters, weights="ordinal")
        ranks = [[rank[value] for value in rater] for rater in raters]
        self.assert_close([result.kappa], [alpha_by_variances(ranks)])
        self.assert_notices(result)

    def test_the_other_coefficients(self):
        # 2,000 even steps, each used once, with every pair one step apart. All three models of
        # chance then draw evenly, and two draws differ by (k * k - 1) / 6 squared steps.
        first, second = range(0, 2000, 2), range(1, 2000, 2)
        for coefficient in ("fleiss", "ac1", "pabak"):
            result = agreement(first, second, weights="interval", coefficient=coefficient)
            self.assert_close([result.kappa], [1 - 6 / (2000**2 - 1)])

    def test_no_pass_is_made_over_every_pair_of_labels(self):
        raters = measured(200)
        for weights in (None, "interval"):
            with mock.patch.object(
                _Credit, "between", autospec=True, side_effect=_Credit.between
            ) as between:
                agreement(*raters, weights=weights).overall.interval()
            self.assertLess(between.call_count, 10 * 200)

    def test_what_needs_every_pair_keeps_its_limit(self):
        raters = measured(501)
        for weights in ("linear", "quadratic"):
            with self.refuses(f"{weights} weights .*limit is 1,000.*use interval"):
                compute_kappa(*raters, weights=weights)
        with self.refuses("add-one.*limit is 1,000"):
            agreement(*raters, weights="interval").overall.interval(0.95, "add-one")

    def test_identifiers_among_grades_are_no_measurements(self):
        result = agreement(range(20, 0, -1), [1, 2] * 10, weights="ordinal")
        self.assert_notices(result, "never repeats a label")
