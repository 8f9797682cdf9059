"""Where compiled kernels are kept."""

import hashlib
import os
from functools import cache
from pathlib import Path

import platformdirs


@cache
def cache_folder() -> Path:
    """A folder named after all the sources, as numba does not notice that a callee has changed."""
    here = Path(__file__).parent
    sources = [*sorted(here.rglob("*.py")), here.parent / "geometry" / "earth" / "sphere.py"]
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in sources)).hexdigest()[:16]
    name = f"{digest}-checked" if os.environ.get("NUMBA_BOUNDSCHECK") else digest
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("planner"), name)
