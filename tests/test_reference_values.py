"""Our figures equal what the literature, scikit-learn and statsmodels give."""

from kappa import agreement_from_table, compute_kappa
from tests.support import Case, stored


def uncertainty(case):
    estimate = agreement_from_table(case["table"], weights=case["weights"]).overall
    names = ("se", "se_null", "p_value", "low", "high")
    return dict(zip(names, (estimate.se, estimate.se_null, estimate.p_value, *estimate.interval())))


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
