mod cpu;
#[cfg(target_os = "linux")]
mod cuda;
mod initial;
mod proofs;
mod refusals;
#[cfg(target_os = "linux")]
#[path = "../../../../compute/cuda/stand-in/mod.rs"]
mod stand_in;
mod training;
