"""Changes to the data that must leave kappa as it is."""

import random

from kappa import agreement
from tests.support import Case, figures


class Properties(Case):
    def check(self, change):
        rng = random.Random(7)
        for trial in range(60):
            size, items = rng.randint(2, 6), rng.randint(1, 40)
            first = [0, 1, *rng.choices(range(size), k=items)]
            second = [x if rng.random() < 0.5 else rng.randrange(size) for x in first]
            for weights in (None, "linear", "quadratic"):
                study = {"first": first, "second": second, "labels": range(size)}
                before = agreement(**study, weights=weights)
                after = agreement(**{**study, **change(study, rng)}, weights=weights)
                with self.subTest(trial=trial, weights=weights):
                    self.assert_close(figures(after.overall), figures(before.overall))

    def test_swapping_raters(self):
        self.check(lambda study, _: {"first": study["second"], "second": study["first"]})

    def test_shuffling_rows(self):
        def shuffled(study, rng):
            rows = list(zip(study["first"], study["second"]))
            rng.shuffle(rows)
            return dict(zip(("first", "second"), zip(*rows)))

        self.check(shuffled)

    def test_renaming_labels(self):
        def renamed(study, rng):
            names = rng.sample("uvwxyz", 6)
            return {key: [names[label] for label in labels] for key, labels in study.items()}

        self.check(renamed)

    def test_scaling_counts(self):
        self.check(lambda study, rng: {"counts": [rng.randint(2, 10**12)] * len(study["first"])})
