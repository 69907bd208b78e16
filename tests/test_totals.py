"""Totals that were left in a table of counts, however the table is given."""

import json
from collections import Counter
from itertools import product

from kappa import KappaWarning, agreement, agreement_from_table, compute_kappa
from tests.support import BY_NUMBER, CELLS, FileCase, lines, rows, run

try:
    import pandas
except ImportError:
    pandas = None

LIST_THEM = "; if none is, list every label with --labels$"


def with_totals(cells, name):
    totals = Counter()
    for first, second, count in cells:
        totals.update(dict.fromkeys([(first, name), (name, second), (name, name)], count))
    return [*cells, *((*pair, count) for pair, count in totals.items())]


def mistyped(cells):
    (first, second, count), *rest = cells
    return [(first, second, count + 1), *rest]


def square(cells):
    """Return the labels of some cells, and their counts as a bare list."""
    labels = list(dict.fromkeys(label for *pair, _ in cells for label in pair))
    count_of = {(first, second): count for first, second, count in cells}
    return labels, [[count_of.get((row, col), 0) for col in labels] for row in labels]


def named(label):
    return f"^read '{label}' like any other label; delete any that is a total"


def adds_up(label):
    return f"^the counts of the label '{label}' add up like totals; if they are, delete them$"


class Totals(FileCase):
    def cell_by_cell(self, cells, **options):
        first, second, counts = zip(*cells)
        yield self.read(lines(*cells), **BY_NUMBER, header=False, **options)
        yield agreement(first, second, counts=counts, **options)

    def with_own_labels(self, cells, **options):
        """Yield the result of each form in which a table has labels of its own."""
        yield from self.cell_by_cell(cells, **options)
        if pandas:
            labels, grid = square(cells)
            frame = pandas.DataFrame(grid, labels, labels)
            yield agreement_from_table(frame, **options)
            yield agreement_from_table(frame.stack(), **options)

    def bare(self, cells):
        labels, grid = square(cells)
        return agreement_from_table(grid, labels=labels)

    def test_a_totals_name_is_enough_in_every_form(self):
        for name in ("Total", "total", "grand total", "Subtotals", "All", "SUM"):
            for cells in (mistyped(with_totals(CELLS, name)), [*CELLS, (name, name, 7)]):
                from_file, *in_python = self.with_own_labels(cells)
                self.assert_notices(from_file, named(name) + LIST_THEM)
                for result in (*in_python, self.bare(cells)):
                    self.assert_notices(result, named(name) + "$")

    def test_only_labels_listed_for_a_file_vouch_for_a_grade_of_that_name(self):
        scale = ["none", "partial", "total"]
        counts = [20, 2, 1, 3, 25, 4, 1, 2, 50]
        cells = [(*pair, count) for pair, count in zip(product(scale, repeat=2), counts)]
        from_file, *in_python = self.with_own_labels(cells, labels=scale)
        self.assert_notices(from_file)
        for result in in_python:
            self.assert_notices(result, named("total") + "$")

    def test_one_that_the_labels_leave_out_is_not_said_to_be_read(self):
        for result in self.with_own_labels([*CELLS, ("Total", "Total", 7)], labels=["no", "yes"]):
            self.assert_notices(result, "^left out 7 items .*'Total'$")

    def test_other_names_are_labels(self):
        for name in ("severe", "totally", "small"):
            cells = mistyped(with_totals(CELLS, name))
            for result in (*self.with_own_labels(cells), self.bare(cells)):
                self.assert_notices(result)

    def test_exact_sums_are_named_once_whatever_they_are_called(self):
        for name in ("Gesamt", "Total"):
            for cells in (with_totals(CELLS, name), with_totals(CELLS, name)[::-1]):
                for result in (*self.cell_by_cell(cells), self.bare(cells)):
                    self.assert_notices(result, adds_up(name))

    def test_even_if_they_are_listed(self):
        cells = with_totals(CELLS, "Total")
        for result in self.cell_by_cell(cells, labels=["no", "yes", "Total"]):
            self.assert_notices(result, adds_up("Total"))

    def test_and_beside_a_diagnosis_with_a_totals_name(self):
        cells = [(*pair, n) for pair, n in zip(product(["ALL", "AML"], repeat=2), [20, 5, 10, 15])]
        for result in self.cell_by_cell(with_totals(cells, "Gesamt")):
            self.assert_notices(result, adds_up("Gesamt"), named("ALL"))

    def test_and_in_a_crosstab_where_they_do_not_stand_last(self):
        for result in self.with_own_labels(with_totals(CELLS, "Gesamt")[::-1]):
            self.assert_notices(result, adds_up("Gesamt"))

    def test_they_count_the_gaps_too(self):
        cells = with_totals([*CELLS, ("no", "", 3)], "Gesamt")[::-1]  # if last, they are refused
        for result in self.with_own_labels(cells):
            self.assert_notices(result, "skipped 6 items", adds_up("Gesamt"))

    def test_unanimous_raters_in_a_bare_list(self):
        result = agreement_from_table([[20, 0, 20], [0, 0, 0], [20, 0, 20]])
        self.assertRegex(result.notices[0], "^the counts in row 3 and column 3 add up")

    def test_a_bare_lists_totals_are_named_where_they_stand(self):
        result = agreement_from_table([[50, 30, 20], [25, 20, 5], [25, 10, 15]])
        self.assert_notices(result, "^the counts in row 1 and column 1 add up like totals; if")

    def test_shares_add_up_despite_floating_point(self):
        with self.assertWarnsRegex(KappaWarning, "row 3 and column 3 add up"):
            compute_kappa([[0.4, 0.1, 0.5], [0.2, 0.3, 0.5], [0.6, 0.4, 1]])

    def test_those_that_are_skipped_need_no_more(self):
        for name, options in [("", {}), ("All", {"missing": "All"})]:
            result = self.read(lines(*with_totals(CELLS, name)), **BY_NUMBER, **options)
            self.assert_notices(result, "skipped 150 items")

    def test_several_names_share_a_line(self):
        sums = [("no", "Subtotal", 25), ("yes", "Subtotal", 25), ("Total", "Total", 50)]
        result = self.read(lines(*CELLS, *sums), **BY_NUMBER)
        self.assert_notices(result, "'Subtotal', 'Total' ", "only one rater uses 'Subtotal'")

    def test_three_raters(self):
        cells = [(*three, 2 ** three.count("T")) for three in product("ynT", repeat=3)]
        self.assert_notices(self.read(lines(*cells), raters="1,2,3", counts=4), adds_up("T"))
        cells = [(a, b, c, n) for a, b, n in CELLS for c in ("no", "yes", "Total")]
        result = self.read(lines(*cells), raters="1,2,3", counts=4)
        self.assert_notices(result, named("Total"), "only one rater uses 'Total'")

    def test_of_three_raters_the_first_two_are_judged(self):
        cells = [(a, b, c, n) for a, b, n in with_totals(CELLS, "T") for c in ("no", "yes")]
        result = self.read(lines(*cells), raters="1,2,3", counts=4)
        self.assertRegex(result.notices[0], adds_up("T"))

    def test_rows_and_columns_must_both_add_up(self):
        rows_add_up = [[20, 5, 25], [10, 15, 25], [1, 2, 3]]
        for grid in (rows_add_up, list(zip(*rows_add_up))):
            counts = [count for row in grid for count in row]
            cells = [(*pair, count) for pair, count in zip(product("abc", repeat=2), counts)]
            for result in (*self.with_own_labels(cells), self.bare(cells)):
                self.assert_notices(result)

    def test_under_the_icc(self):
        cells = with_totals([(1, 1, 20), (1, 2, 5), (2, 1, 10), (2, 2, 15)], 3)
        flags = "--columns", "1,2", "--counts", "3", "--icc", "--json"
        _, out, err = run(self.file(lines(*cells)), *flags)
        self.assertEqual(json.loads(out)[0]["n"], 200)
        self.assertRegex(err.removeprefix("kappa.py: "), adds_up("3"))

    def test_four_equal_counts_are_no_totals(self):
        cells = [(first, second, 5) for first, second, _ in CELLS]
        for result in (*self.with_own_labels(cells), self.bare(cells)):
            self.assert_notices(result)

    def test_single_items_are_no_table(self):
        pairs = [(a, b) for a, b, n in with_totals(CELLS, "total") for _ in range(n)]
        self.assert_notices(agreement(*zip(*pairs)))
        self.assert_notices(self.read(rows(pairs=pairs)))
