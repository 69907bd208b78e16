"""A file with one row per item takes the same memory, however long it is.

With ten variables or more, that holds past the size up to which its rows are held.
"""

import tracemalloc
from unittest import mock

import kappa
from tests.support import PAIRS, FileCase, rows, run

TWO_VARIABLES = "{i:0100},{a},{b},{a}\n", ["--columns", "2,*", "--each", "3,4"]


class Memory(FileCase):
    def peak(self, template, dozens, flags):
        path = self.file(rows(template, PAIRS * dozens))
        tracemalloc.start()
        try:
            self.assertEqual(run(path, *flags)[0], 0)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    def assert_flat(self, template, flags):
        # The longer file has 4 MB more text. The collector moves a peak by up to 0.6 MB.
        short, long = (self.peak(template, dozens, flags) for dozens in (500, 3500))
        self.assertLess(long - short, 1_500_000)

    def test_it_stays_flat(self):
        for template, flags in [
            ("{i:0100},{a},{b}\n", []),
            ('"{i:0100}, quoted",{a},{b}\n', []),
            ("{i:0100},{a},{b},{a},note\n", ["--raters", "2,3,4"]),
            TWO_VARIABLES,
        ]:
            with self.subTest(template):
                self.assert_flat(template, flags)

    def test_and_past_either_limit_on_held_rows(self):
        for limit, room in [("_MAX_HELD_BYTES", 500_000), ("_MAX_HELD_CELLS", 50_000)]:
            with (
                self.subTest(limit),
                mock.patch.multiple(kappa, _MANY_VARIABLES=2, **{limit: room}),
            ):
                self.assert_flat(*TWO_VARIABLES)
