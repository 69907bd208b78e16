"""Files that cannot be read as they are, and the limits."""

import csv
import random
import sys
import unittest
from unittest import mock

import kappa
from tests.support import PAIRS, FileCase, rows

LONG = rows(pairs=PAIRS * 1000)  # 12,000 lines: past the sample and the first block


class DamagedFiles(FileCase):
    def test_shifted_cells(self):
        for content, line in [
            (rows() + "13,yes, mostly,no\n", 13),
            ("0,yes, mostly,no\n" + rows(), 1),
            (rows("{i},{a},{b},\n") + "13,yes, mostly,no,\n", 13),
            (LONG.replace("\n", ",\n") + "0,yes,no,no\n", 12001),
            (LONG + '"two\nlines",yes,no,no\n', 12001),
        ]:
            self.assert_refused(content, f"ratings.csv, line {line}: . cells, expected 3")

    def test_an_unclosed_quote(self):
        for content, line in [
            ('"' + rows(), 1),
            (rows() + '13,"yes,no\n' + rows(), 13),
            (rows() + '13,yes,"no', 13),
            (LONG + '0,yes,"no\n' + LONG, 12001),
            (LONG + '"', 12001),
        ]:
            self.assert_refused(content, f"line {line}: a quote")

    def test_two_stray_quotes(self):
        content = rows() + '"13,yes,no\n14,no,no\n15",yes,no\n'
        self.assert_reads(content, [*PAIRS, ("yes", "no")], "line 13: .*whole rows.*quotes")

    def test_stray_quotes_are_found_however_far_down(self):
        for strays in ('"0,yes,no\n0",yes,no\n', '0,"yes,no\n0,no",no\n', '"0,yes,no\n0,no",no\n'):
            self.assertRegex(self.read(LONG + strays).notices[0], "line 12001: .*quotes")

    def test_line_breaks_in_prose_are_ordinary(self):
        self.assert_reads(rows('"Aims, methods, results {i}.\nThe end",{a},{b}\n'), PAIRS)

    def test_the_advice_that_always_works_comes_first(self):
        advice = "save it as CSV UTF-8 and give no --encoding, or .*--encoding .*every file"
        for content, encoding in [(b"1,\xe9,a\n", None), (b"1,\0,a", None), (b"1,a,b", "utf-16")]:
            self.assert_refused(content, advice, encoding=encoding)

    def test_the_advice_is_not_the_encoding_that_failed(self):
        for content, encoding, advice in [
            (b"1,\x8d,a\n", "cp1252", "utf-8 or utf-16 or mac-roman"),
            (b"1,\x8d,a\n", "Windows-1252", "utf-8 or utf-16 or mac-roman"),
            (rows().encode("utf-16"), "cp1252", "utf-8 or utf-16 or mac-roman"),
            (b"1,a,b", "utf-16", "utf-8 or cp1252 or mac-roman"),
            (b"1,\x8d,a\n", None, "cp1252 or utf-16 or mac-roman"),
        ]:
            self.assert_refused(content, f"such as {advice}$", encoding=encoding)

    @unittest.skipIf(sys.version_info < (3, 10), "an older Python has no such encoding")
    def test_the_locales_encoding_is_named_by_what_it_stands_for(self):
        self.assert_reads(rows(), PAIRS, encoding="locale")
        neither_utf_8_nor_cp1252 = b"1,\xe9\x8d,a\n"
        self.assert_refused(
            neither_utf_8_nor_cp1252, "not (?!locale).*--encoding", encoding="locale"
        )

    def test_encodings_are_never_guessed(self):
        text, pairs = "1,\xe9,\xe9\n2,a,a\n", [("\xe9", "\xe9"), ("a", "a")]
        for encoding in ("cp1252", "utf-16", "utf-16-le"):
            self.assert_refused(text.encode(encoding), "--encoding.*cp1252.*utf-16")
            self.assert_reads(text.encode(encoding), pairs, encoding=encoding)
        self.assert_refused(rows().encode("utf-16-le"), "NUL.*--encoding")
        self.assert_refused(rows(), "--encoding", encoding="utf-16")
        self.assert_refused(rows(), "not a text encoding", encoding="klingon")
        self.assert_reads("\ufeff" + rows("{a},{b}\n"), PAIRS, encoding="utf-8")

    def test_nothing_to_read(self):
        self.assert_refused("\n,,\n", "empty")
        for content in ("id,first,second\n", "1,2,\n2,1,\n", "yes\nno\n"):
            self.assert_refused(content, "no item has two ratings")
        for path, cause in [
            (self.folder, "folder"),
            (self.folder / "gone.csv", "gone.csv: No such file"),
            (self.file(rows(), "Book.XLSX"), "workbook; save.*CSV UTF-8"),
            (self.file('{"id": 1, "a": 1, "b": 2}\n', "labels.jsonl"), "JSON Lines"),
            (self.file(b"PAR1\0", "labels.parquet"), "Parquet"),
            (self.file(b"\x1f\x8b", "labels.csv.gz"), "gzip"),
        ]:
            with self.refuses(cause):
                kappa.read_csv_data(path)

    def test_random_damage_gives_a_result_or_one_error(self):
        rng = random.Random(3)
        scraps = [bytes([b]) for b in b',;\t|""\n\r\0\xff\x1b #.01a'] + [b"", b"NA", b"\n\n"]
        starts = ["", rows(), "id,a,b\n" + rows(), "t\n" + rows("{i};{i}.0;1;{a}\n")]
        choices = {
            "columns": ["1,2", "a,b", "1,3,4", "a,3"],
            "header": [True, False],
            "delimiter": [";", " "],
            "keep_blank": [True],
            "ignore_case": [True],
            "missing": ["yes", 1],
        }
        scored = 0
        for _ in range(1500):
            data = bytearray(rng.choice(starts).encode())
            for _ in range(rng.choice([1, 3, 25])):
                at = rng.randint(0, len(data))
                data[at : at + rng.choice([0, 0, 1, 9])] = rng.choice(scraps)
            options = {key: rng.choice(some) for key, some in choices.items() if rng.random() < 0.2}
            with self.subTest(bytes(data), **options):
                try:
                    result = self.read(bytes(data), **options)
                except kappa.KappaError:
                    continue
                scored += 1
                pairs = kappa.read_csv_data(self.folder / "ratings.csv", **options)
                labels = result.labels
                matrix = [[pairs.count((a, b)) for b in labels] for a in labels]
                self.assertEqual(result.matrix, matrix)
        self.assertGreater(scored, 100)  # the errors alone would prove little


class Limits(FileCase):
    def test_whole_documents_in_a_cell(self):
        document = '"' + ("word, " * 100 + "\n") * 2000 + '"'
        content = "text,a,b\n" + rows(document + ",{a},{b}\n", PAIRS[:3])
        result = self.read(content, columns="a,b")
        self.assertEqual(result.matrix, [[1, 0], [1, 1]])

    def test_the_longest_line(self):
        line = ",no,no".rjust(10_000_000, "x")
        self.assertEqual(self.read(LONG + line + "\n").n, 12_001)
        self.assert_refused(LONG + "x" + line, "line 12001: over 10,000,000")

    def test_the_longest_cell_and_the_csv_modules_own_limit(self):
        self.addCleanup(csv.field_size_limit, csv.field_size_limit(1234))
        cell = '0,"' + ("x" * 999 + "\n") * 10_001
        self.assert_refused(rows() + cell, "line 13: a cell has over 10,000,000")
        self.assert_refused(LONG + cell, "line 12001: a cell has over")
        self.assertEqual(csv.field_size_limit(), 1234)

    def test_too_many_labels(self):
        content = "".join(f"{i},a{i},b{i}\n" for i in range(50_001))
        self.assert_refused(content, "line 50001: over 100,000 labels")

    def test_too_many_combinations(self):
        content = rows(pairs=[(a, b) for a in range(4) for b in range(4)])
        with mock.patch.object(kappa, "_MAX_COMBINATIONS", 15):
            self.assert_refused(content, "line 16: .* 15 distinct combinations")
