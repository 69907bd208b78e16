"""Our figures equal what the literature, scikit-learn and statsmodels give."""

from kappa import agreement, agreement_from_table, compute_kappa
from tests.support import Case, stored


def uncertainty(case):
    estimate = agreement_from_table(case["table"], weights=case["weights"]).overall
    names = ("se", "se_null", "p_value", "low", "high")
    return dict(zip(names, (estimate.se, estimate.se_null, estimate.p_value, *estimate.interval())))


def as_krippendorff(case, study):
    """irrCAC corrects alpha's observed disagreement by (N - 1) / N. Undo that on both sides."""
    sizes = [len(item) - item.count(None) for item in study["items"]]
    ratings = sum(size for size in sizes if size > 1)
    factor = ratings / (ratings - 1)
    return {**case, **{name: 1 - (1 - case[name]) * factor for name in ("observed", "expected")}}


class ReferenceValues(Case):
    def test_published_kappas(self):
        for case in stored("published.json"):
            with self.subTest(case["source"], weights=case["weights"]):
                kappa, _, _ = compute_kappa(case["table"], weights=case["weights"])
                self.assertEqual(round(kappa, case["decimals"]), case["kappa"])

    def test_scikit_learn(self):
        results = stored("oracle.json")["results"]
        self.assertGreaterEqual(len(results), 300)
        for case in results:
            with self.subTest(case["table"], weights=case["weights"]):
                result = agreement_from_table(case["table"], weights=case["weights"])
                self.assertAlmostEqual(result.overall.kappa, case["kappa"], delta=1e-9)

    def test_published_uncertainty(self):
        checked = set()
        for case in stored("published.json"):
            ours = uncertainty(case)
            for name in case.keys() - {"source", "table", "weights", "decimals", "kappa"}:
                checked.add(name)
                with self.subTest(case["source"], weights=case["weights"], figure=name):
                    self.assertEqual(round(ours[name], case["decimals"]), case[name])
        self.assertEqual(checked, {"se", "se_null", "p_value", "low", "high"})

    def test_statsmodels(self):
        for case in stored("oracle.json")["results"]:
            ours = uncertainty(case)
            for name, value in ours.items():
                # Where a variance is truly 0, statsmodels gives rounding noise or NaN.
                zero = ours["se_null" if name in ("se_null", "p_value") else "se"] == 0
                with self.subTest(case["table"], weights=case["weights"], figure=name):
                    if not zero:
                        theirs = (
                            max(-1, min(case[name], 1)) if name in ("low", "high") else case[name]
                        )
                        self.assertAlmostEqual(value, theirs, delta=1e-9)
                    elif name.startswith("se"):
                        self.assertLess(case[name] or 0, 1e-6)


class PooledCoefficients(Case):
    def score(self, case, **options):
        how = {name: case[name] for name in ("coefficient", "weights")}
        return agreement(*zip(*case["items"]), **how, **options)

    def test_published_studies(self):
        checked = set()
        for case in stored("published-studies.json"):
            overall = self.score(case).overall
            for name in case.keys() - {"source", "items", "coefficient", "weights", "decimals"}:
                checked.add(name)
                with self.subTest(case["source"], coefficient=case["coefficient"], figure=name):
                    self.assertEqual(round(getattr(overall, name), case["decimals"]), case[name])
        self.assertEqual(checked, {"kappa", "se"})

    def test_irrcac(self):
        studies = stored("oracle-studies.json")["results"]
        self.assertGreaterEqual(len(studies), 30)
        for number, study in enumerate(studies):
            for case in study["scores"]:
                result = self.score({**study, **case}, labels=study["labels"])
                ours = (
                    result.by_category[case["category"]] if "category" in case else result.overall
                )
                # irrCAC for Python differs from Gwet's R original in alpha's se, given gaps.
                gaps = len({item.count(None) for item in study["items"]}) > 1
                names = ["kappa", "observed", "expected"]
                names += [] if gaps and case["coefficient"] == "alpha" else ["se"]
                theirs = as_krippendorff(case, study) if case["coefficient"] == "alpha" else case
                with self.subTest(study=number, case=case):
                    self.assert_close(
                        [getattr(ours, n) for n in names], [theirs[n] for n in names], 1e-9
                    )
