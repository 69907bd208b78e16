"""The examples in the docstrings and the README do what they show."""

import doctest
import inspect
import os
import re
import shlex

import kappa
from tests.support import ROOT, STUDY, Case, run


def readme_blocks(language):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    return re.findall(f"(?s)```{language}\n(.*?)```", readme)


class Examples(Case):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(ROOT)

    def test_docstrings(self):
        failed, attempted = doctest.testmod(kappa, verbose=False)
        self.assertEqual(failed, 0)
        self.assertGreater(attempted, 0)

    def test_each_public_name_has_an_example_and_explains_its_parameters(self):
        for name in kappa.__all__:
            with self.subTest(name):
                public = getattr(kappa, name)
                self.assertIn(">>> ", public.__doc__)
                if inspect.isfunction(public):
                    heads = re.findall(r"(?m)^([\w, ]+): ", inspect.getdoc(public))
                    explained = set(", ".join(heads).split(", "))
                    self.assertLessEqual(set(inspect.signature(public).parameters), explained)

    def test_readme_python(self):
        (block,) = readme_blocks("pycon")
        example = doctest.DocTestParser().get_doctest(block, {}, "README.md", None, 0)
        self.assertEqual(doctest.DocTestRunner(verbose=False).run(example), (0, 2))

    def test_readme_commands(self):
        blocks = readme_blocks("console")
        self.assertTrue(blocks)
        for block in blocks:
            command, shown = block.split("\n", 1)
            status, out, err = run(*shlex.split(command.removeprefix("$ python3 kappa.py")))
            self.assertEqual((status, err.count("\n")), (0, shown.count("kappa.py: ")))
            matches = doctest.OutputChecker().check_output(shown, out + err, doctest.ELLIPSIS)
            self.assertTrue(matches, out + err)

    def test_readme_input(self):
        (shown,) = readme_blocks("csv")
        self.assertEqual(STUDY.read_text(encoding="utf-8")[: len(shown)], shown)
