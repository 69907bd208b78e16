"""One form of the ICC, as a paper's table (--form)."""

import csv
import json

from tests.support import DATA, FileCase, lines, run

FLOWS = DATA / "peak-flow.csv", "--columns", "wright,mini"
JUDGES = DATA / "four-judges.csv", "--raters", "A,B,C,D"
FORMS = ("ICC1", "ICC2", "ICC3", "ICC1k", "ICC2k", "ICC3k")
# The differences are -1, -1 and -4, with a variance of 3. The ratings' variance is 352 / 5.
BY_HAND = [(11, 10), (21, 20), (31, 27)]


def table(*arguments):
    return list(csv.DictReader(run(*arguments)[1].splitlines()))


class Form(FileCase):
    def test_a_row_by_hand(self):
        status, out, err = run(
            self.file(lines("ab", *BY_HAND)), "--columns", "a,b", "--form", "ICC3"
        )
        headings, row = out.splitlines()
        self.assertEqual((status, err), (0, ""))
        self.assertEqual(
            headings,
            "form,type,unit,n,raters,icc,low,high,"
            "mean,sd,lowest,highest,sem,sdc,bias,lower_limit,upper_limit,difference",
        )
        self.assertRegex(row, "^ICC3,consistency,single,3,2,0.983,")  # 170 / 173
        self.assertEqual(
            row.split(",", 8)[-1],
            "20.000,8.3905,10.000,31.000,1.2247,3.3948,-2.0000,-5.3948,1.3948,b minus a",
        )

    def test_each_form_in_any_letter_case_is_that_row_of_the_six(self):
        six = json.loads(run(*JUDGES, "--icc", "--json")[1])
        for form, row in zip(FORMS, six):
            for spelled in (form, form.lower(), form.upper()):
                self.assertEqual(json.loads(run(*JUDGES, "--form", spelled, "--json")[1]), [row])
        self.assertEqual(run(*JUDGES, "--form", "ICC2"), run(*JUDGES, "--form", "ICC2", "--icc"))

    def test_more_than_two_raters_have_no_difference(self):
        out = run(*JUDGES, "--form", "ICC2")[1]
        self.assertRegex(out, r"\nICC2,agreement,single,6,4,0.290,.*,2.50\d*,6.93\d*,,,,\n$")

    def test_the_report_has_that_forms_line_alone(self):
        six = run(*FLOWS, "--icc", "--report")[1].splitlines()
        one = run(*FLOWS, "--form", "ICC3", "--report")[1].splitlines()
        expected = [line for line in six if line.startswith("ICC3 ") or not line.startswith("ICC")]
        self.assertEqual([line.split() for line in one], [line.split() for line in expected])

    def test_a_row_for_each_part_with_its_name_in_front(self):
        body = [(site, a, b, -a, -b) for site in "NS" for a, b in BY_HAND]
        path = self.file(lines(("site", "up1", "up2", "down1", "down2"), *body))
        rows = table(
            path, "--columns", "*1,*2", "--each", "up,down", "--by", "site", "--form", "ICC2"
        )
        self.assertEqual(list(rows[0])[:3], ["variable", "group", "form"])
        self.assertEqual(
            [(row["group"], row["bias"], row["difference"]) for row in rows],
            [(site, "-2.0000", "up2 minus up1") for site in "NS"]
            + [(site, "2.0000", "down2 minus down1") for site in "NS"],
        )

    def test_a_spreadsheet_reads_figures_as_numbers_and_names_as_text(self):
        for unit, bias in [("e-7", "-2.0000e-07"), ("e6", "-2000000"), ("e400", "")]:
            body = [(f"{a}{unit}", f"{b}{unit}") for a, b in BY_HAND]
            path = self.file(lines(("a", "=b"), *body))
            (row,) = table(path, "--columns", "a,=b", "--form", "ICC2")
            self.assertEqual((row["bias"], row["difference"]), (bias, "'=b minus a"))

    def test_notices_about_other_forms_are_left_out(self):
        path = self.file("1,5\n2,4\n4,3\n5,2\n3,2\n")
        self.assertRegex(run(path, "--icc")[2], "ICC2k.* undefined")
        self.assertEqual(run(path, "--form", "ICC3")[2], "")
        self.assertRegex(run(path, "--form", "ICC2k")[2], "a figure of ICC2k is undefined")

    def test_the_mark_on_items_applies(self):
        self.assertEqual(run(*FLOWS, "--form", "ICC2", "--min-items", 18)[0], 3)

    def test_what_is_refused(self):
        for flags, cause in [
            (["ICC4"], "ICC4.*ICC1.*ICC3k"),
            ([""], "invalid choice"),
            (["ICC2", "--coefficient", "alpha"], "--coefficient does not apply to --form"),
            (["ICC2", "--weights", "linear"], "--form goes by .* leave --weights out"),
        ]:
            status, out, err = run(*FLOWS, "--form", *flags)
            self.assertEqual((status, out), (1, ""))
            self.assertRegex(err, cause)
