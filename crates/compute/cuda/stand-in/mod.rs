//! Runs a test against the stand-in driver, which needs only a C++ compiler.
//!
//! The library path is read when a process starts, so the test starts itself again as a child.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

const SOURCES: [(&str, &str); 9] = [
    ("build", include_str!("build")),
    ("driver.cpp", include_str!("driver.cpp")),
    ("fibers.cpp", include_str!("fibers.cpp")),
    ("fibers.h", include_str!("fibers.h")),
    ("guarded.h", include_str!("guarded.h")),
    ("language.h", include_str!("language.h")),
    ("nvrtc.cpp", include_str!("nvrtc.cpp")),
    ("primitives.cuh", include_str!("primitives.cuh")),
    ("stub.cpp", include_str!("stub.cpp")),
];

/// What the stand-in pretends to be.
#[derive(Clone, Copy, Debug)]
pub struct Machine {
    pub cards: u32,
    pub capability: u32,
    pub multiprocessors: u32,
    pub shared_bytes: u32,
    pub cooperative: bool,
    pub largest_allocation: u32,
    pub driver_version: u32,
    pub nvrtc_major: u32,
    /// Whether the toolkit's stub comes before the driver on the library path.
    pub has_stub: bool,
    /// A kernel that does nothing, or "replays" for a graph that runs only the first time.
    pub broken: &'static str,
}

/// bf16 and the persistent form. It is small, so that striding loops go round more than once.
pub const PERSISTENT: Machine = Machine {
    cards: 1,
    capability: 90,
    multiprocessors: 4,
    shared_bytes: 227 * 1024,
    cooperative: true,
    largest_allocation: 1 << 30,
    driver_version: 13000,
    nvrtc_major: 13,
    has_stub: false,
    broken: "",
};

/// bf16 and the per-step form, for want of shared memory.
pub const PER_STEP: Machine = Machine { capability: 80, shared_bytes: 19 * 1024, ..PERSISTENT };

/// f16 and the per-step form, on a CUDA 12 driver.
pub const F16: Machine = Machine {
    capability: 75,
    cooperative: false,
    driver_version: 12040,
    nvrtc_major: 12,
    ..PERSISTENT
};

/// Runs `test` once on each machine. It must be the whole body of a `#[test]`.
pub fn on(machines: &[Machine], test: impl FnOnce(Machine)) {
    if let Ok(index) = env::var("STAND_IN_MACHINE") {
        return test(machines[index.parse::<usize>().unwrap()]);
    }
    let folder = built();
    let name = thread::current().name().unwrap().to_owned();
    for (index, machine) in machines.iter().enumerate() {
        let home = tempfile::tempdir().unwrap();
        let stubs = machine.has_stub.then(|| folder.join("stubs"));
        let library_path = env::join_paths(stubs.iter().chain([&folder])).unwrap();
        let child = Command::new(env::current_exe().unwrap())
            .args([&name, "--exact", "--nocapture"])
            .envs(variables(machine))
            .env("STAND_IN_MACHINE", index.to_string())
            .env("STAND_IN_FOLDER", &folder)
            .env("STAND_IN_BROKEN", machine.broken)
            .env("LD_LIBRARY_PATH", library_path)
            .env("BRONCA_NVRTC", folder.join("libnvrtc.so"))
            .env("XDG_CACHE_HOME", home.path())
            .env_remove("BRONCA_CUDA_PER_STEP")
            .output()
            .unwrap();
        let printed = [child.stdout, child.stderr].concat();
        let printed = String::from_utf8_lossy(&printed);
        assert!(child.status.success() && printed.contains(" 1 passed"), "{machine:?}\n{printed}");
    }
}

fn variables(machine: &Machine) -> [(String, String); 8] {
    let values = [
        ("CARDS", machine.cards),
        ("CAPABILITY", machine.capability),
        ("MULTIPROCESSORS", machine.multiprocessors),
        ("SHARED_BYTES", machine.shared_bytes),
        ("COOPERATIVE", machine.cooperative.into()),
        ("LARGEST_ALLOCATION", machine.largest_allocation),
        ("DRIVER_VERSION", machine.driver_version),
        ("NVRTC_MAJOR", machine.nvrtc_major),
    ];
    values.map(|(name, value)| (format!("STAND_IN_{name}"), value.to_string()))
}

/// The folder with the libraries, built on first use and named for their sources.
fn built() -> PathBuf {
    let mut hasher = DefaultHasher::new();
    SOURCES.hash(&mut hasher);
    let name = format!("stand-in-{:016x}", hasher.finish());
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::create_dir_all(&folder).unwrap();

    let lock = fs::File::create(folder.join("lock")).unwrap();
    lock.lock().unwrap();
    if !folder.join("built").exists() {
        for (name, text) in SOURCES {
            fs::write(folder.join(name), text).unwrap();
        }
        let done = Command::new("sh").arg("build").current_dir(&folder).output().unwrap();
        let log = String::from_utf8_lossy(&done.stderr);
        assert!(done.status.success(), "this needs a C++ compiler, as `c++` or in CXX: {log}");
        fs::write(folder.join("built"), "").unwrap();
    }
    folder
}
