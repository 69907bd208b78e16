"""The notices on measurements, which the command and Python give alike."""

import warnings

from kappa import agreement, agreement_from_table, read_agreement
from tests.support import FileCase, lines, rows, run

PRESSURES = [(124, 125), (118, 116), (132, 121), (90, 99), (141, 132), (148, 150)]  # 90 to 150
WEIGHTS = [(50.25 + 7 * i % 12, 50.5 + 7 * i % 12) for i in range(12)]


def warned(call):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        call()
    return [str(warning.message) for warning in caught]


class EveryWayIn(FileCase):
    def assert_all_say(self, pairs, *patterns):
        path = self.file(rows("{i};{a};{b}\n", pairs))
        for way, notices in {
            "--icc": run(path, "--icc")[2].splitlines(),
            "--weights": run(path, "--weights", "interval")[2].splitlines(),
            "icc() of a file": warned(read_agreement(path).icc),
            "icc() of sequences": warned(agreement(*zip(*pairs)).icc),
            "weights=": agreement(*zip(*pairs), weights="interval").notices,
        }.items():
            with self.subTest(way, last=pairs[-1]):
                self.assertEqual(len(notices), len(patterns), notices)
                for notice, pattern in zip(notices, patterns):
                    self.assertRegex(notice, pattern)

    def test_a_value_further_from_the_others_than_they_span(self):
        for wild in (999, 888, 1240, 12.4, 211, 29):
            for item in ((wild, 120), (wild, wild)):
                self.assert_all_say([*PRESSURES, item], f"{wild}'? lies far.*slip.*no rating")

    def test_a_value_that_is_no_further_or_has_a_neighbour(self):
        for item in ((120, 120), (210, 120), (30, 120), (400, 380)):
            self.assert_all_say([*PRESSURES, item])

    def test_it_takes_four_other_values(self):
        self.assert_all_say([(1, 1), (2, 3), (44, 3)])
        self.assert_all_say([(1, 1), (2, 3), (44, 4)], "44'? lies far")

    def test_a_value_gets_one_notice(self):
        for odd, notice in [(-99, "counted '?-99"), (-1, "counted '?-1"), ("1,200", "thousands")]:
            self.assert_all_say([*PRESSURES, (odd, 120)], notice)

    def test_another_spelling_is_no_neighbour(self):
        self.assertIn("lies far", warned(agreement(*zip(*PRESSURES, ("888.5", "888.50"))).icc)[0])

    def test_a_code_hides_no_wild_value(self):
        self.assert_all_say(
            [*PRESSURES, (-999, -999), (888, 888)], "counted '?-999", "888'? lies far"
        )

    def test_identifiers(self):
        self.assert_all_say([(i, 7 * i % 12 + 0.5) for i in range(12)], "only counts up")


class Advice(FileCase):
    def test_it_fits_the_caller_and_works(self):
        pairs = [*PRESSURES, (888, 120)]
        path = self.file(rows(pairs=pairs))
        self.assertIn("with None", warned(agreement(*zip(*pairs)).icc)[0])
        self.assertIn("--missing", warned(read_agreement(path).icc)[0])
        self.assertIn("--missing", run(path, "--icc")[2])
        self.assertNotIn("888", run(path, "--icc", "--missing", 888)[2])

    def test_the_icc_takes_a_label_as_meant_only_if_it_is_listed_for_a_file(self):
        labels = [-1, 1, 2]
        path = self.file(rows(pairs=zip(labels, labels)))
        self.assertEqual(warned(read_agreement(path, labels=labels).icc), [])
        for result in (
            read_agreement(path),
            agreement(labels, labels, labels=labels),
            agreement_from_table([[1, 0, 0], [0, 1, 0], [0, 0, 1]], labels=labels),
        ):
            self.assertRegex(warned(result.icc)[0], "counted '?-1")

    def test_an_item_that_the_icc_leaves_out_decides_nothing(self):
        path = self.file(lines(*((a, b, b) for a, b in PRESSURES), (888, 120, "")))
        self.assertNotIn("888", run(path, "--raters", "1,2,3", "--icc")[2])

    def test_ranks_and_positions_mind_no_distance(self):
        for weights in (None, "ordinal", "linear"):
            result = agreement(*zip(*PRESSURES, (888, 120)), weights=weights)
            self.assertNotIn("lies far", str(result.notices))


class ScoredAsCategories(FileCase):
    def test_the_columns_are_not_blamed(self):
        self.assert_notices(agreement(*zip(*WEIGHTS)), "look like measurements")

    def test_unless_one_counts_up_even_as_floats(self):
        result = agreement(*zip(*WEIGHTS), map(float, range(12)))
        self.assert_notices(result, "'rater 3' only counts up", "look like measurements")

    def test_weights_by_position_still_need_shared_labels(self):
        self.assertIn("share no label", str(agreement(*zip(*WEIGHTS), weights="linear").notices))
