"""`python -m tests.benchmarks [NAME…]` runs each `bench_NAME.py`, in a process of its own."""

import importlib
import os
import subprocess
import sys
from pathlib import Path

import django

from tests.benchmarks.harness import DATA

known = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
names = sys.argv[1:] or known
if unknown := set(names) - set(known):
    sys.exit(f"No benchmark is called {', '.join(sorted(unknown))}. Choose from: {', '.join(known)}.")
if not DATA.is_dir():
    sys.exit(f"No benchmark data at {DATA}. Set BENCH_DATA to its folder.")

if len(names) > 1:
    sys.exit(max(subprocess.call([sys.executable, "-m", "tests.benchmarks", name]) for name in names))
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()
importlib.import_module(f"tests.benchmarks.bench_{names[0]}").main()
