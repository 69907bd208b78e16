"""The command: its classic output, streams and exit status."""

import errno
import os
import shutil
import subprocess
import sys
import unittest
from functools import partial
from unittest import mock

import kappa
from tests.support import ROOT, STUDY, FileCase, rows, run

CLASSIC = """\
Extant categories: Certain, Doubtful, Possible, Probable
Kappa for Certain: 0.34 (observed agreement: 0.65, expected agreement: 0.47)
Kappa for Doubtful: 0.42 (observed agreement: 0.87, expected agreement: 0.77)
Kappa for Possible: 0.12 (observed agreement: 0.76, expected agreement: 0.73)
Kappa for Probable: -0.02 (observed agreement: 0.58, expected agreement: 0.59)
"""


class Command(FileCase):
    def test_overall_adds_one_line(self):
        last = "Overall kappa: 0.21 (observed agreement: 0.43, expected agreement: 0.28)\n"
        self.assertEqual(run(STUDY, "--overall"), (0, CLASSIC + last, ""))

    def test_lines_are_in_text_order_unless_listed(self):
        path = self.file('1,1,1\n2,2,10\n3,"2,5",2\n')
        self.assertIn("categories: 1, 10, 2, 2,5\n", run(path)[1])
        self.assertIn("categories: 2,5, 2, 1, 10\n", run(path, "--labels", '"2,5", 2,1,10')[1])

    def test_never_minus_zero(self):
        pairs = [("a", "a")] * 400 + [("a", "b"), ("b", "a")]  # kappa is -1/401
        self.assertIn("Kappa for a: 0.00 ", run(self.file(rows(pairs=pairs)))[1])

    def test_undefined(self):
        status, out, err = run(self.file("1,a,a\n2,a,a\n"), "--weights", "linear")
        self.assertEqual(status, 0)
        self.assertIn("Overall kappa (linear weights): undefined (observed agreement: 1.00,", out)
        self.assertRegex(err, r"\Akappa.py: kappa is undefined.*\n\Z")

    def test_reading_flags(self):
        path = self.file("a:b:c:d\n1:\xc9:\xe9:\n2:x:y:\n3:z:x:\n4::x:\n".encode("cp1252"))
        flags = "--columns 2,3 --header --delimiter : --encoding cp1252 --keep-blank --ignore-case"
        _, out, err = run(path, *flags.split(), "--missing", "y", "--missing", "z")
        self.assertIn("categories: , x, \xe9\n", out)
        self.assertRegex(err, r"\Akappa.py: skipped 2 items.*\n\Z")
        self.assertIn("a, b, no", run(self.file("id,a,b\n" + rows()), "--no-header")[1])

    def test_control_characters_are_escaped(self):
        _, out, _ = run(self.file('1,"a\nb",\x1b[2J\n2,\u202ex,\x9by\n'))
        self.assertEqual(out.splitlines()[0], r"Extant categories: \x1b[2J, a\nb, \x9by, \u202ex")

    def test_bad_usage(self):
        for args in ([], [STUDY, "--over"], [STUDY, "--weights", "cubic"]):
            status, out, err = run(*args)
            self.assertEqual((status, out), (1, ""))
            self.assertRegex(err, r"\Ausage: kappa.py.*\nkappa.py: error: .*\n\Z")

    def test_bad_input_is_one_error_and_no_result(self):
        status, out, err = run(self.file("id,a,b\n" + rows() + "13,a,b,c\n"))
        self.assertEqual((status, out), (1, ""))
        self.assertRegex(err, r"\Akappa.py: error: .*line 14.*\n\Z")

    def test_help_and_version(self):
        self.assertEqual(run("--version"), (0, f"kappa.py {kappa.__version__}\n", ""))
        status, out, _ = run("--help")
        self.assertEqual(status, 0)
        self.assertIn("--labels=-1,0,1", out)

    def test_ctrl_c(self):
        with mock.patch("builtins.open", side_effect=KeyboardInterrupt):
            self.assertEqual(run(STUDY), (130, "", ""))

    def test_out_of_memory(self):
        with mock.patch("builtins.open", side_effect=MemoryError):
            status, out, err = run(STUDY)
        self.assertEqual((status, out), (1, ""))
        self.assertRegex(err, r"\Akappa.py: error: out of memory.*\n\Z")

    def test_a_closed_pipe_on_windows(self):
        with open(self.folder / "pipe", "w") as pipe, mock.patch("sys.stdout", pipe):
            pipe.write = mock.Mock(side_effect=OSError(errno.EINVAL, "Invalid argument"))
            self.assertEqual(kappa.main([str(STUDY)]), 0)


class RealProcess(FileCase):
    def launch(self, *args, **options):
        script = shutil.copy(ROOT / "kappa.py", self.folder)
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
        done = subprocess.run([sys.executable, "-S", script, *args], cwd=self.folder, **options)
        return done.returncode, done.stdout, done.stderr

    def test_copied_alone(self):
        self.assertEqual(self.launch(STUDY), (0, CLASSIC, ""))

    def test_standard_input(self):
        self.assertEqual(self.launch("-", input=STUDY.read_text()), (0, CLASSIC, ""))

    def test_standard_input_goes_on_from_where_it_was_left(self):
        taken = b"0,Certain,Doubtful\n"
        with open(self.file(taken + STUDY.read_bytes()), "rb", buffering=0) as file:
            file.read(len(taken))
            self.assertEqual(self.launch("-", stdin=file), (0, CLASSIC, ""))

    def test_an_ascii_terminal(self):
        ascii_only = {**os.environ, "PYTHONIOENCODING": "ascii"}
        _, out, err = self.launch(self.file("1,\xe9,\xe9\n2,a,a\n"), env=ascii_only)
        self.assertEqual(out.splitlines()[0], r"Extant categories: a, \xe9")
        self.assertRegex(err, r"\Akappa.py: .*escaped.*environment variable PYTHONUTF8 to 1\n\Z")
        self.assertEqual(self.launch(STUDY, env=ascii_only), (0, CLASSIC, ""))

    @unittest.skipUnless(os.name == "posix", "needs to close a stream before Python starts")
    def test_closed_streams(self):
        for arguments, status in [([STUDY], 0), ([STUDY, "--min-kappa", "0.9"], 3), (["gone"], 1)]:
            for stream in (1, 2):
                done = self.launch(*arguments, preexec_fn=partial(os.close, stream))
                self.assertEqual(done[0], status)
                self.assertNotIn("Traceback", done[2])

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs a device that is always full")
    def test_a_failed_write(self):
        with open("/dev/full", "w") as full:
            status, _, err = self.launch(STUDY, stdout=full)
        self.assertEqual(status, 1)
        self.assertRegex(err, r"\Akappa.py: error: cannot write the result: .*\n\Z")

    def test_a_closed_pipe(self):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        buffered = {**os.environ, "PYTHONUNBUFFERED": ""}
        for argument in (STUDY, "--help"):
            self.assertEqual(self.launch(argument, stdout=writing, env=buffered), (0, None, ""))
