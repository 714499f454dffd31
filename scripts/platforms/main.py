"""The work of scripts/test-platforms."""

import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import across
import targets
from targets import ROOT, System

EMULATED = {"windows": targets.windows, "arm": targets.arm}
NAMES = [*EMULATED, "macos"]

SKIPPED = {
    "windows": [],
    "arm": [
        # These start their own program again, which qemu-user cannot do.
        "a_killed_run_frees_its_lock",
        "a_closed_pipe_can_be_recognised",
        # The stand-in driver is compiled for the machine that runs the emulator.
        "cuda::",
    ],
}

Check = tuple[str, Callable[[], object]]


def crates_tests(system: System) -> Iterator[Check]:
    skips = [argument for name in SKIPPED[system.name] for argument in ("--skip", name)]
    for package, program in system.tests:
        command = [*system.emulator, str(program), "--quiet", *skips]
        folder = ROOT / "crates" / package
        run = partial(subprocess.run, command, cwd=folder, env=system.environment, check=True)
        yield f"{system.name}: {package}", run


def checks(names: list[str], scratch: Path) -> Iterator[Check]:
    emulated = []
    for system in (build() for name, build in EMULATED.items() if name in names):
        emulated.append(system)
        yield from crates_tests(system)
        for check in across.ON_EACH:
            yield f"{system.name}: {check.__name__}", partial(check, across.Desk(system, scratch))
    if emulated:
        everywhere = [targets.native(), *emulated]
        for recipe in across.RECIPES:
            yield (
                f"{recipe} scores alike",
                partial(across.scores_alike, everywhere, recipe, scratch),
            )
    if "macos" in names:
        yield "macos: the code compiles", targets.check_macos


def main(names: list[str]) -> int:
    if not set(names) <= set(NAMES):
        raise SystemExit(f"choose from {', '.join(NAMES)}")
    failed = []
    with tempfile.TemporaryDirectory(prefix="año y niños ") as scratch:
        for name, check in checks(names or NAMES, Path(scratch)):
            print(f"== {name}", flush=True)
            try:
                check()
            except (AssertionError, OSError, subprocess.SubprocessError):
                traceback.print_exc()
                failed.append(name)
    print("\n".join(f"FAILED {name}" for name in failed) or "all passed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
