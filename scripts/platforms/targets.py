"""The systems that bronca is built for, and how their programs are run on this one."""

import json
import os
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

ROOT = Path(__file__).resolve().parents[2]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
PROFILE = "emulated"

# The folders under crates/ whose tests are run: files, training, scoring and serving.
TESTED = ["files/*", "members/svm", "members/rnn", "run/model", "doors/server"]
# Arm has products of its own.
ARITHMETIC = ["compute/cpu", "members/encoder"]

# Rust's standard library needs this function, which Wine lacks before version 9.
PROCESS_PRNG = """
unsigned char SystemFunction036(void *bytes, unsigned long count);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long count) {
    return SystemFunction036(bytes, count) != 0;
}
"""


@dataclass
class System:
    name: str
    bronca: Path
    emulator: Sequence[str] = ()
    environment: dict[str, str] = field(default_factory=lambda: dict(os.environ))
    # Each test program, with its package's folder under crates/.
    tests: list[tuple[str, Path]] = field(default_factory=list)

    def command(self, *arguments: str | Path) -> list[str]:
        return [*self.emulator, *map(str, [self.bronca, *arguments])]

    def appending(self, name: str, *arguments: str | Path) -> list[str]:
        """The command with `>> name`, in the system's own shell."""
        return ["sh", "-c", f'"$@" >> {name}', "sh", *self.command(*arguments)]


class Windows(System):
    def appending(self, name: str, *arguments: str | Path) -> list[str]:
        # Under Wine, a file that a Unix shell opened does not count as the same file.
        line = [PureWindowsPath("Z:", self.bronca), *arguments, ">>", name]
        return [*self.emulator, "cmd", "/c", *map(str, line)]


def native() -> System:
    if "BRONCA" in os.environ:
        return System("linux", Path(os.environ["BRONCA"]).resolve())
    subprocess.run(["cargo", "build", "--release", "--locked", "--bins"], check=True)
    return System("linux", TARGET / "release" / "bronca")


def windows() -> System:
    _require(wine="wine64 wine", **{"x86_64-w64-mingw32-gcc": "gcc-mingw-w64-x86-64"})
    prefix = TARGET / "wine"
    environment = os.environ | {"WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}
    folder, tests = _build("x86_64-pc-windows-gnu", TESTED, {})
    library = prefix / "drive_c/windows/system32/bcryptprimitives.dll"
    if not library.exists():
        subprocess.run(["wineboot", "--init"], env=environment, check=True)
    if not library.exists():
        compiler = ["x86_64-w64-mingw32-gcc", "-shared", "-x", "c", "-", "-ladvapi32"]
        subprocess.run([*compiler, "-o", str(library)], input=PROCESS_PRNG.encode(), check=True)
    return Windows("windows", folder / "bronca.exe", ["wine"], environment, tests)


def arm() -> System:
    compiler = "aarch64-linux-gnu-gcc"
    _require(
        **{"qemu-aarch64": "qemu-user", compiler: "gcc-aarch64-linux-gnu libc6-dev-arm64-cross"}
    )
    linker = {"CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER": compiler}
    folder, tests = _build("aarch64-unknown-linux-gnu", TESTED + ARITHMETIC, linker)
    emulator = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-cpu", "neoverse-n1"]
    _wrap(folder / "serve", emulator)
    return System("arm", folder / "bronca", emulator, tests=tests)


def check_macos() -> None:
    """Checks all of the Rust code. Compiling the C libraries and linking need Apple's SDK."""
    target = "aarch64-apple-darwin"
    no_compiler = {f"{tool}_{target}": "true" for tool in ("CC", "CXX", "AR")} | {"SDKROOT": "/"}
    command = [*_cargo("check", target), "--workspace"]
    subprocess.run(command, env=os.environ | no_compiler, check=True)


def _require(**packages_by_program: str) -> None:
    for program, packages in packages_by_program.items():
        if not shutil.which(program):
            raise SystemExit(f"{program} is missing: on Debian or Ubuntu, install {packages}")


def _cargo(command: str, target: str) -> list[str]:
    subprocess.run(["rustup", "--quiet", "target", "add", target], check=True)
    return ["cargo", command, "--locked", "--profile", PROFILE, "--target", target]


def _build(
    target: str, tested: list[str], variables: dict[str, str]
) -> tuple[Path, list[tuple[str, Path]]]:
    # The end-to-end tests are lines for a Unix shell. across.py stands in for them.
    patterns = [*tested, "doors/bronca", "doors/python"]
    folders = [folder for pattern in patterns for folder in ROOT.glob(f"crates/{pattern}")]
    packages = [subprocess.check_output(["cargo", "pkgid"], cwd=it, text=True) for it in folders]
    command = [*_cargo("build", target), "--lib", "--bins", "--tests"]
    command += [f"--package={package.strip()}" for package in packages]
    command.append("--message-format=json-render-diagnostics")
    built = subprocess.run(command, env=os.environ | variables, stdout=subprocess.PIPE, check=True)
    tests = []
    for message in map(json.loads, built.stdout.splitlines()):
        if message.get("executable") and message["profile"]["test"]:
            package = Path(message["manifest_path"]).parent.relative_to(ROOT / "crates")
            tests.append((str(package), Path(message["executable"])))
    return TARGET / target / PROFILE, sorted(tests)


def _wrap(program: Path, emulator: Sequence[str]) -> None:
    """A program under qemu-user can start a script, but not another Arm program."""
    real = program.with_suffix(".arm")
    shutil.copy(program, real)
    # It is a hard link to Cargo's own copy, which must not be written to.
    program.unlink()
    program.write_text(f'#!/bin/sh\nexec {" ".join(emulator)} "{real}" "$@"\n')
    program.chmod(0o755)
