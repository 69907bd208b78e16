"""Kappa equals what the literature and scikit-learn give."""

from kappa import agreement_from_table, compute_kappa
from tests.support import Case, stored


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
