"""Time whole runs of kappa.py against a bare csv loop and against peers, with peak memory.

Run `python3 tests/benchmark.py` on Linux. Peers run in this Python, if it has them. Ours and the
bare loop run in an empty virtual environment, since installed packages slow Python's start.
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

ROUNDS = 15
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
PEERS = {"pandas": (PANDAS, ["pandas", "sklearn"]), "polars": (POLARS, ["polars"])}
# (rows, labels), and the peers that run. scikit-learn per category is too slow for the last two.
SMALL, MILLION, LARGE, MANY_LABELS = (100, 10), (10**6, 10), (10**7, 10), (10**6, 50_000)
WORK = {SMALL: PEERS, MILLION: PEERS, LARGE: ["polars"], MANY_LABELS: ["polars"]}


def generate(path, rows, labels):
    """Write a file in which the second rater copies the first 70% of the time."""
    rng = random.Random(0)
    with path.open("w") as file:
        for item in range(rows):
            first = rng.randrange(labels)
            second = first if rng.random() < 0.7 else (first + rng.randrange(1, labels)) % labels
            file.write(f"{item},label{first},label{second}\n")


def seconds(command):
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def peak_megabytes(command, python):
    # A child's peak includes its parent's, so a Python with nothing loaded is the parent.
    probe = (
        "import os, sys; pid = os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]); "
        "print(os.wait4(pid, 0)[2].ru_maxrss, file=sys.stderr)"
    )
    done = subprocess.run([python, "-c", probe, *command], capture_output=True, check=True)
    return int(done.stderr.split()[-1]) / 1024


def prepare(folder, python):
    """Return the command for each (work, tool)."""
    tools = {"kappa.py": [python, shutil.copy(KAPPA, folder)], "bare": [python, "-c", BARE]}
    for name, (script, modules) in PEERS.items():
        if all(map(importlib.util.find_spec, modules)):
            tools[name] = [sys.executable, "-c", script]
        else:
            print(f"{name}: not installed (needs {' and '.join(modules)})")
    commands = {}
    for work, peers in WORK.items():
        path = folder / "{}-{}.csv".format(*work)
        generate(path, *work)
        for tool in ("kappa.py", "bare", *peers):
            if tool in tools:
                commands[work, tool] = [*tools[tool], path]
    return commands


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        venv.create(folder / "empty", symlinks=True)
        python = folder / "empty" / "bin" / "python"
        commands = prepare(folder, python)
        memory = {key: peak_megabytes(command, python) for key, command in commands.items()}
        # Interleaved, so that a busy moment does not fall on one tool alone.
        rounds = [{key: seconds(c) for key, c in commands.items()} for _ in range(ROUNDS)]
    took = {key: statistics.median(times[key] for times in rounds) for key in commands}

    print(f"Python {sys.version.split()[0]}, {os.cpu_count()} cores, median of {ROUNDS} runs\n")
    print(f"{'rows':>10} {'labels':>7}  {'tool':<9}{'seconds':>8} {'x ours':>7} {'MB':>5}")
    for (work, tool), spent in took.items():
        figures = f"{spent:8.3f} {spent / took[work, 'kappa.py']:7.2f} {memory[work, tool]:5.0f}"
        print(f"{work[0]:10,} {work[1]:7,}  {tool:<9}{figures}")
    print()
    for title, slower, faster, target in [
        ("1 million rows, ours / bare", (MILLION, "kappa.py"), (MILLION, "bare"), "<= 1.7"),
        ("1 million rows, pandas / ours", (MILLION, "pandas"), (MILLION, "kappa.py"), ">= 5"),
        ("100 rows, ours / bare", (SMALL, "kappa.py"), (SMALL, "bare"), "<= 3"),
        ("100 rows, pandas / ours", (SMALL, "pandas"), (SMALL, "kappa.py"), ">= 20"),
        ("10 million rows / 1 million", (LARGE, "kappa.py"), (MILLION, "kappa.py"), "<= 11"),
        ("50,000 labels / 10", (MANY_LABELS, "kappa.py"), (MILLION, "kappa.py"), "<= 10"),
    ]:
        if slower in took:
            print(f"{title:<31}{took[slower] / took[faster]:6.2f}  (target {target})")


if __name__ == "__main__":
    main()
