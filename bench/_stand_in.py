"""The stand-in for NVIDIA's driver, which runs the kernels on the CPU. Needs a C++ compiler."""

import shutil
import subprocess
from pathlib import Path

from harness import ROOT

# As `Machine` in the stand-in's mod.rs.
MACHINE = {
    "CARDS": 1,
    "CAPABILITY": 90,
    "MULTIPROCESSORS": 4,
    "SHARED_BYTES": 227 << 10,
    "COOPERATIVE": 1,
    "LARGEST_ALLOCATION": 1 << 30,
    "DRIVER_VERSION": 13000,
    "NVRTC_MAJOR": 13,
}


def build(folder: Path) -> dict[str, str]:
    """Returns the variables under which bronca takes it for a card."""
    shutil.copytree(ROOT / "crates" / "compute" / "cuda" / "stand-in", folder)
    subprocess.run(["sh", "build"], cwd=folder, check=True)
    return {f"STAND_IN_{name}": str(value) for name, value in MACHINE.items()} | {
        "STAND_IN_FOLDER": str(folder),
        "LD_LIBRARY_PATH": str(folder),
        "BRONCA_NVRTC": str(folder / "libnvrtc.so"),
        # Its kernels must not be cached where a real card would find them.
        "XDG_CACHE_HOME": str(folder / "cache"),
    }
