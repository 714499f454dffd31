//! What a user is told when something is missing, where NVRTC is found, and the cache.
#![allow(unsafe_code)]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use bronca_compute::{Backend, MatrixSpec};
use bronca_cuda::{Cuda, CudaError};

use crate::stand_in::{self, F16, Machine, PERSISTENT};

fn assert_refused(card_present: bool, words: &[&str]) {
    let error = Cuda::open().err().expect("the card should be refused");
    assert_eq!(error.card_present(), card_present, "{error}");
    assert!(words.iter().all(|word| error.to_string().contains(word)), "{error}");
}

fn variable(name: &str) -> PathBuf {
    env::var_os(name).unwrap().into()
}

fn set_variable(name: &str, value: Option<&Path>) {
    // SAFETY: the stand-in's child process runs one test, on one thread.
    unsafe {
        match value {
            Some(value) => env::set_var(name, value),
            None => env::remove_var(name),
        }
    }
}

fn hide_nvrtc() {
    set_variable("BRONCA_NVRTC", Some(&variable("XDG_CACHE_HOME").join("missing.so")));
}

#[test]
fn a_machine_without_a_driver_is_told_so() {
    // SAFETY: this loads the machine's own driver, if it has one.
    let has_driver = unsafe { cudarc::driver::sys::is_culib_present() };
    if !has_driver {
        assert!(matches!(Cuda::open(), Err(CudaError::NoDriver)));
        assert_refused(false, &["no NVIDIA driver", "--device cpu"]);
    }
}

#[test]
fn a_driver_without_a_card_is_told_apart() {
    stand_in::on(&[Machine { cards: 0, ..PERSISTENT }], |_| {
        assert_refused(false, &["sees no card", "CUDA_VISIBLE_DEVICES"]);
    });
}

#[test]
fn an_old_driver_is_refused_with_its_version() {
    stand_in::on(&[Machine { driver_version: 11080, ..PERSISTENT }], |_| {
        assert_refused(true, &["CUDA 11.8", "update"]);
    });
}

#[test]
fn an_old_card_is_refused_by_name() {
    stand_in::on(&[Machine { capability: 70, ..PERSISTENT }], |_| {
        assert_refused(true, &["Stand-in", "sm_70", "sm_75"]);
    });
}

#[test]
fn a_card_newer_than_nvrtc_is_explained() {
    stand_in::on(&[Machine { capability: 150, ..PERSISTENT }], |_| {
        assert_refused(true, &["sm_150", "install a newer", "invalid value"]);
    });
}

#[test]
fn missing_nvrtc_names_the_wheel_that_suits_the_driver() {
    stand_in::on(&[PERSISTENT], |_| {
        hide_nvrtc();
        assert_refused(true, &["pip install 'nvidia-cuda-nvrtc==13.*'"]);
    });
}

#[test]
fn nvrtc_newer_than_the_driver_is_passed_over() {
    stand_in::on(&[Machine { nvrtc_major: 13, ..F16 }], |_| {
        assert_refused(true, &["pip install nvidia-cuda-nvrtc-cu12"]);
    });
}

#[test]
fn the_toolkits_stub_does_not_hide_the_driver() {
    stand_in::on(&[Machine { has_stub: true, ..PERSISTENT }], |_| {
        for _ in 0..2 {
            assert!(Cuda::open().unwrap().describe().contains("Stand-in"));
        }
    });
}

#[test]
fn a_stub_that_another_library_loaded_first_is_named() {
    stand_in::on(&[Machine { has_stub: true, ..PERSISTENT }], |_| {
        // SAFETY: the library is the stand-in's stub.
        let _stub = unsafe { libloading::Library::new("libcuda.so") }.unwrap();
        assert_refused(true, &["stub", "LD_LIBRARY_PATH"]);
    });
}

/// Puts NVRTC in a new Python environment, and leaves no variable that names it.
fn environment_with_the_wheel() -> PathBuf {
    let environment = variable("XDG_CACHE_HOME").join("environment");
    let wheel = environment.join("lib/python3.12/site-packages/nvidia/cu13/lib");
    fs::create_dir_all(&wheel).unwrap();
    fs::copy(variable("BRONCA_NVRTC"), wheel.join("libnvrtc.so.13")).unwrap();
    set_variable("BRONCA_NVRTC", None);
    environment
}

#[test]
fn nvrtc_is_found_in_an_active_environment() {
    stand_in::on(&[PERSISTENT], |_| {
        set_variable("VIRTUAL_ENV", Some(&environment_with_the_wheel()));
        assert_eq!(Cuda::open().unwrap().describe(), "CUDA, Stand-in (sm_90), bf16 products");
    });
}

#[test]
fn nvrtc_is_found_in_the_running_pythons_environment() {
    stand_in::on(&[PERSISTENT], |_| {
        bronca_cuda::set_python_prefix(environment_with_the_wheel());
        Cuda::open().unwrap();
    });
}

#[test]
fn nvrtc_is_found_beside_the_program_and_in_its_environment() {
    const IS_COPY: &str = "STAND_IN_IS_COPY";
    stand_in::on(&[PERSISTENT], |_| {
        if env::var_os(IS_COPY).is_some() {
            return drop(Cuda::open().unwrap());
        }
        let unpacked = variable("XDG_CACHE_HOME").join("unpacked");
        fs::create_dir(&unpacked).unwrap();
        fs::copy(variable("BRONCA_NVRTC"), unpacked.join("libnvrtc.so.13")).unwrap();
        for folder in [unpacked, environment_with_the_wheel().join("bin")] {
            let program = folder.join("program");
            fs::create_dir_all(&folder).unwrap();
            fs::copy(env::current_exe().unwrap(), &program).unwrap();
            let mut copy = Command::new(program);
            // Its own cache, so that it must compile.
            copy.args(env::args().skip(1)).env(IS_COPY, "1").env("XDG_CACHE_HOME", &folder);
            assert!(copy.status().unwrap().success(), "{}", folder.display());
        }
    });
}

#[test]
fn cached_kernels_need_no_nvrtc_unless_they_are_damaged() {
    stand_in::on(&[PERSISTENT], |_| {
        Cuda::open().unwrap();
        hide_nvrtc();
        Cuda::open().unwrap();

        let mut cache = variable("XDG_CACHE_HOME").join("bronca").read_dir().unwrap();
        let path = cache.next().unwrap().unwrap().path();
        let mut bytes = fs::read(&path).unwrap();
        bytes[0] ^= 1;
        fs::write(&path, bytes).unwrap();
        assert!(matches!(Cuda::open(), Err(CudaError::NoNvrtc { .. })));
    });
}

#[test]
fn a_full_card_is_an_error_with_a_remedy() {
    stand_in::on(&[Machine { largest_allocation: 1000, ..PERSISTENT }], |_| {
        let spec = MatrixSpec { rows: 100, columns: 10, gradient: false };
        let error = Cuda::open().unwrap().matrix(spec).err().unwrap().to_string();
        assert!(error.contains("4000 bytes") && error.contains("batch_size"), "{error}");
    });
}
