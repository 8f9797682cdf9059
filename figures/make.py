"""Remake every figure in this folder from the scenes: python figures/make.py"""

import subprocess
import sys
from pathlib import Path

COMMANDS = [
    "worksheet example:puzzle -o puzzle-sheet.png --solution puzzle-key.png",
    "solve example:puzzle --graph -o puzzle-graph.png",
    "solve example:maze -o maze.png",
    "worksheet example:three-goals --revisit visited --solution three-goals.png",
    "worksheet example:better-path-found-late --solution better-path-found-late.png",
    "worksheet example:navigation-grid --solution navigation-grid.png",
    "trace example:puzzle -o puzzle-steps.gif",
]

for command in COMMANDS:
    words = [sys.executable, "-m", "planner", *command.split()]
    subprocess.run(words, cwd=Path(__file__).parent, check=True, stdout=subprocess.DEVNULL)
