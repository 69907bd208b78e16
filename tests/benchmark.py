"""Time whole runs of kappa.py against a bare csv loop and against peers, with peak memory.

Run `python3 tests/benchmark.py [WORK...]` on Linux. It exits with 1 if a target is missed. Peers
run in this Python, if it has them. Ours and the bare loop run in an empty virtual environment,
since installed packages slow Python's start.

The files are generated: two raters and 10 labels unless stated, and 70% agreement. pandas with
scikit-learn, and polars, score every category, as we do. The figures are medians of 9 interleaved
rounds, on 2 cores with Python 3.11.7, pandas 3.1, scikit-learn 1.9, polars 2.2, statsmodels 0.15
and pingouin 0.7. The works were run a few at a time, with both sides of each ratio in the same run.
A ratio under 1 means that the other tool is faster.

                                               their time / ours
    work                          seconds   MB  bare  polars  pandas + scikit-learn
    100 rows                         0.12   27  0.19    2.03   11.4
    1M rows                          0.34   28  1.04    0.87    6.8
    1M rows, every cell quoted       0.50   28  0.75    0.59
    10M rows                         2.1    28  1.59    0.29
    1M rows, 50,000 labels           7.9   294  0.06    0.17
    1M rows, --disagreements         5.8   111  0.07
    1M rows in 100 groups            1.4    33  0.31
    1M rows beside their counts      1.1    28  0.37
    the same, --counts               1.3    28  0.29
    refusal at 1M combinations       3.9   224  0.11
    --long, 1M by 1,000 raters       5.9   272  0.04
    --long, 30,000 by 600 raters     0.30   32  0.10
    the same, --disagreements        0.46   45  0.06
    250 variables, 1,000 items       0.63   42  0.10            3.2
    the same, one-digit codes        1.4    42  0.02            1.1
    250 variables, 200 items         0.51   40  0.06
    2,500 variables, 200 items       1.9    61  0.04
    5 variables, 1M items            6.6    30  0.13
    --against, 200 raters            0.36   34  0.08
    --against, 2,000 raters          2.3    98  0.04
    4,000 measured items             0.46   35  0.07
    40,000 measured items            3.5    96  0.01
    --icc, 100 items                 0.14   27  0.15           15.1 (pandas + pingouin)
    --icc, 4,000 items               0.37   34  0.06
    --icc, 40,000 items              2.3    91  0.02
    200,000 by 5 raters, 5 labels    0.42   28  0.27            3.8 (pandas + statsmodels)
    agreement(), 1M NumPy integers   0.14                       0.91 (scikit-learn alone)

The variables have four words for labels and are chosen by a range; scikit-learn scores each once.
Each rater shares 50 items with the reference. The measured items are nearly all different, and
without --icc are scored with --weights interval --report.

Two targets are missed, both on 100 rows, where most of the time goes to starting up:
- We took 5.2 to 6.0 times as long as the bare loop in four runs. The target is 5 at most.
- pandas with scikit-learn took 11.4 to 12.2 times as long as we did. The target is 12 at least,
  and two of the four runs missed it.
`python3 -m kappa` starts about twice as fast, since Python then keeps the compiled module.

Ratios move by a third or more between machines. --long took 24 times as long as the bare
loop on this one, and has missed its target of 25 in run after run on others.
"""

import importlib.util
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

ROUNDS = 9
SHORT_RUNS = 5  # in each round, of the work that is so short that noise would swamp it
KAPPA = Path(__file__).resolve().parent.parent / "kappa.py"
BARE = """
import csv, sys
with open(sys.argv[1], newline="") as f:
    for row in csv.reader(f): pass
"""
PANDAS = """
import sys, pandas
from sklearn.metrics import cohen_kappa_score
d = pandas.read_csv(sys.argv[1], header=None)
for label in sorted({*d[1].unique(), *d[2].unique()}):
    print(label, cohen_kappa_score(d[1] == label, d[2] == label))
"""
POLARS = """
import sys, collections, polars
d = polars.scan_csv(sys.argv[1], has_header=False, new_columns=["id", "a", "b"])
first, second, both = (collections.Counter() for _ in range(3))
for a, b, count in d.group_by("a", "b").len().collect().iter_rows():
    first[a] += count; second[b] += count; both[a] += count * (a == b)
n = sum(first.values())
for label in sorted(first | second):
    chance = first[label] * second[label] / n
    print(label, (both[label] - chance) / ((first[label] + second[label]) / 2 - chance))
"""
FLEISS = """
import sys, pandas
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa
d = pandas.read_csv(sys.argv[1], header=None, index_col=0)
codes, _ = pandas.factorize(d.to_numpy().ravel())
print(fleiss_kappa(aggregate_raters(codes.reshape(d.shape))[0]))
"""
PINGOUIN = """
import sys, pandas, pingouin
d = pandas.read_csv(sys.argv[1], header=None, names=["id", "a", "b"]).melt("id")
print(pingouin.intraclass_corr(d, "id", "variable", "value"))
"""
LOOP = """
import sys, pandas
from sklearn.metrics import cohen_kappa_score
d = pandas.read_csv(sys.argv[1], index_col=0)
for a, b in zip(d.columns[::2], d.columns[1::2]):
    print(a, cohen_kappa_score(d[a], d[b]))
"""
PEERS = {
    "pandas loop": (LOOP, ["pandas", "sklearn"]),
    "pingouin": (PINGOUIN, ["pandas", "pingouin"]),
    "statsmodels": (FLEISS, ["pandas", "statsmodels"]),
    "pandas": (PANDAS, ["pandas", "sklearn"]),
    "polars": (POLARS, ["polars"]),
}


def ratings(items, labels, raters=2):
    """Yield each item's labels. Every other rater copies the first 70% of the time."""
    rng = random.Random(0)
    for _ in range(items):
        first = rng.randrange(labels)
        shifts = [0 if rng.random() < 0.7 else rng.randrange(1, labels) for _ in range(raters - 1)]
        yield [f"label{(first + shift) % labels}" for shift in [0, *shifts]]


def side_by_side(*size, cell="{}"):
    for item, labels in enumerate(ratings(*size)):
        yield ",".join(map(cell.format, [item, *labels]))


def one_per_row(items, labels, raters, crowd):
    rng = random.Random(1)
    for item, given in enumerate(ratings(items, labels, raters)):
        for rater, label in zip(rng.sample(range(crowd), raters), given):
            yield f"{item},rater{rater},{label}"


def beside_a_reference(raters):
    """Yield one row per rating, where each rater shares 50 items of their own with a reference."""
    for item, (standard, label) in enumerate(ratings(50 * raters, 10)):
        yield f"{item},gold,{standard}"
        yield f"{item},rater{item // 50},{label}"


def in_groups(items, labels, groups):
    for item, line in enumerate(side_by_side(items, labels)):
        yield f"{line},group{item % groups}"


def with_counts(items, labels):
    for item, line in enumerate(side_by_side(items, labels)):
        yield f"{line},{1 + item % 100}"


def codebook(items, variables, codes=("present", "absent", "uncertain", "not applicable")):
    """Yield a header, and then each item's two codes, out of four, for every variable."""
    yield ",".join(["id", *(f"v{n}_{rater}" for n in range(1, variables + 1) for rater in "ab")])
    pairs = ratings(items * variables, 4)
    for item in range(items):
        given = [codes[int(label[-1])] for _ in range(variables) for label in next(pairs)]
        yield ",".join([str(item), *given])


def each(variables):
    return ["--columns", "*_a,*_b", "--each", f"v1:v{variables}"]


def measurements(items):
    rng = random.Random(2)
    for item in range(items):
        size = rng.gauss(100, 20)
        yield f"{item},{rng.gauss(size, 5):.5f},{rng.gauss(size, 5):.5f}"


def all_different():
    return (f"{item},a{item // 1000},b{item % 1000}" for item in range(1_100_000))


# The file's lines, our flags, and the peers that run. scikit-learn per category is slow.
WORK = {
    "100 rows": (side_by_side(100, 10), [], ["pandas", "polars"]),
    "1M rows": (side_by_side(10**6, 10), [], ["pandas", "polars"]),
    "1M quoted": (side_by_side(10**6, 10, cell='"{}"'), [], ["polars"]),
    "10M rows": (side_by_side(10**7, 10), [], ["polars"]),
    "50k labels": (side_by_side(10**6, 50_000), [], ["polars"]),
    "disagreements": (side_by_side(10**6, 10), ["--disagreements"], []),
    "refusal": (all_different(), [], []),
    "5 raters": (side_by_side(200_000, 5, 5), ["--raters", "2,3,4,5,6"], ["statsmodels"]),
    "crowd": (one_per_row(6_000, 10, 5, 600), ["--long", "1,2,3"], []),
    "crowd's list": (one_per_row(6_000, 10, 5, 600), ["--long", "1,2,3", "--disagreements"], []),
    "100 groups": (in_groups(10**6, 10, 100), ["--columns", "2,3", "--by", "4"], []),
    "uncounted": (with_counts(10**6, 10), ["--columns", "2,3"], []),
    "counted": (with_counts(10**6, 10), ["--columns", "2,3", "--counts", "4"], []),
    "long": (one_per_row(333_334, 10, 3, 1_000), ["--long", "1,2,3"], []),
    "codebook": (codebook(1_000, 250), each(250), ["pandas loop"]),
    "digit codebook": (codebook(1_000, 250, "0123"), each(250), ["pandas loop"]),
    "250 variables": (codebook(200, 250), each(250), []),
    "2,500 variables": (codebook(200, 2_500), each(2_500), []),
    "long codebook": (codebook(10**6, 5), each(5), []),
    "4k measured": (measurements(4_000), ["--weights", "interval", "--report"], []),
    "40k measured": (measurements(40_000), ["--weights", "interval", "--report"], []),
    "200 against": (beside_a_reference(200), ["--long", "1,2,3", "--against", "gold"], []),
    "2,000 against": (beside_a_reference(2_000), ["--long", "1,2,3", "--against", "gold"], []),
    "100 ICC": (measurements(100), ["--icc"], ["pingouin"]),
    "4k ICC": (measurements(4_000), ["--icc"], []),
    "40k ICC": (measurements(40_000), ["--icc"], []),
}
# What is divided by what, and the least and the most that it may be.
RATIOS = [
    (("1M rows", "ours"), ("1M rows", "bare"), 0, 1.2),
    (("1M rows", "ours"), ("1M rows", "polars"), 0, 1.3),
    (("1M quoted", "ours"), ("1M quoted", "bare"), 0, 2.5),
    (("100 rows", "ours"), ("100 rows", "bare"), 0, 5),
    (("100 rows", "pandas"), ("100 rows", "ours"), 12, None),
    (("10M rows", "ours"), ("1M rows", "ours"), 0, 11),
    (("50k labels", "ours"), ("50k labels", "bare"), 0, 32),
    (("NumPy", "ours"), ("NumPy", "sklearn"), 0, 2),
    (("5 raters", "statsmodels"), ("5 raters", "ours"), 3, None),
    (("long", "ours"), ("long", "bare"), 0, 25),
    (("crowd's list", "ours"), ("crowd", "ours"), 0, 5),
    (("100 groups", "ours"), ("100 groups", "bare"), 0, 6),
    (("counted", "ours"), ("uncounted", "ours"), 0, 2),
    (("refusal", "ours"), ("refusal", "bare"), 0, 15),
    (("codebook", "ours"), ("codebook", "pandas loop"), 0, 1),
    (("digit codebook", "ours"), ("digit codebook", "pandas loop"), 0, 1.5),
    (("2,500 variables", "ours"), ("250 variables", "ours"), 0, 15),
    (("40k measured", "ours"), ("4k measured", "ours"), 0, 15),
    (("2,000 against", "ours"), ("200 against", "ours"), 0, 15),
    (("100 ICC", "pingouin"), ("100 ICC", "ours"), 10, None),
    (("40k ICC", "ours"), ("4k ICC", "ours"), 0, 15),
]
MOST_MEGABYTES = {
    "10M rows": 30,
    "disagreements": 200,
    "long": 400,
    "100 groups": 60,
    "long codebook": 60,
    "40k measured": 400,
    "2,000 against": 300,
}


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def launch(command, status):
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    if done.returncode != status:
        sys.exit(f"{command} exited with {done.returncode}: {done.stderr.decode()}")


def peak_megabytes(command, python):
    # A child's peak includes its parent's, so a Python with nothing loaded is the parent.
    probe = (
        "import os, sys; pid = os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]); "
        "print(os.wait4(pid, 0)[2].ru_maxrss, file=sys.stderr)"
    )
    done = subprocess.run([python, "-c", probe, *command], capture_output=True, check=True)
    return int(done.stderr.split()[-1]) / 1024


def installed(name, modules):
    if not (found := all(map(importlib.util.find_spec, modules))):
        print(f"{name}: not run (needs {' and '.join(modules)})")
    return found


def commands_for(chosen, folder, python):
    """Write the files, and return the command for each (work, tool)."""
    script = shutil.copy(KAPPA, folder)
    peers = {name: code for name, (code, modules) in PEERS.items() if installed(name, modules)}
    commands = {}
    for work in filter(chosen.__contains__, WORK):
        lines, flags, rivals = WORK[work]
        path = folder / f"{work}.csv"
        with path.open("w") as file:
            file.writelines(f"{line}\n" for line in lines)
        commands[work, "ours"] = [python, script, path, *flags]
        commands[work, "bare"] = [python, "-c", BARE, path]
        for name in filter(peers.__contains__, rivals):
            commands[work, name] = [sys.executable, "-c", peers[name], path]
    return commands


def calls_on_arrays():
    """Return the two calls that are timed inside this process, on a million integers."""
    import numpy
    from sklearn.metrics import cohen_kappa_score

    sys.path.insert(0, str(KAPPA.parent))
    from kappa import agreement

    arrays = [numpy.array([int(x[-1]) for x in rater]) for rater in zip(*ratings(10**6, 10))]
    return {
        ("NumPy", "ours"): (agreement, *arrays),
        ("NumPy", "sklearn"): (cohen_kappa_score, *arrays),
    }


def measure(chosen):
    """Return the median seconds, and the peak megabytes, of each (work, tool)."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        venv.create(folder / "empty", symlinks=True)
        python = folder / "empty" / "bin" / "python"
        commands = commands_for(chosen, folder, python)
        memory = {key: peak_megabytes(command, python) for key, command in commands.items()}
        calls = {key: (launch, c, int(key == ("refusal", "ours"))) for key, c in commands.items()}
        if "NumPy" in chosen and installed("NumPy", ["sklearn"]):
            calls.update(calls_on_arrays())
        # Interleaved, so that a busy moment does not fall on one tool alone.
        schedule = [*calls, *[key for key in calls if key[0] == "100 rows"] * (SHORT_RUNS - 1)]
        times = {key: [] for key in calls}
        for key in schedule * ROUNDS:
            times[key].append(seconds(*calls[key]))
    return {key: statistics.median(each) for key, each in times.items()}, memory


def targets(took, memory):
    """Yield (title, figure, least, most) for each target that was measured."""
    for above, below, least, most in RATIOS:
        if above in took and below in took:
            yield f"{', '.join(above)} / {', '.join(below)}", took[above] / took[below], least, most
    for work, most in MOST_MEGABYTES.items():
        if (work, "ours") in memory:
            yield f"{work}, MB", memory[work, "ours"], 0, most


def main():
    took, memory = measure(sys.argv[1:] or [*WORK, "NumPy"])
    print(f"Python {sys.version.split()[0]}, {os.cpu_count()} cores, medians of {ROUNDS} rounds\n")
    print(f"{'work':<17}{'tool':<12}{'seconds':>8} {'x ours':>7} {'MB':>5}")
    for (work, tool), spent in took.items():
        peak = f"{memory[work, tool]:5.0f}" if (work, tool) in memory else ""
        print(f"{work:<17}{tool:<12}{spent:8.3f} {spent / took[work, 'ours']:7.2f} {peak}")
    print()
    missed = False
    for title, figure, least, most in targets(took, memory):
        holds = least <= figure <= (most or figure)
        missed |= not holds
        target = f"<= {most}" if most else f">= {least}"
        print(f"{title:<46}{figure:7.2f}  (target {target}){'' if holds else '  MISSED'}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
