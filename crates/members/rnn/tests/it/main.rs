mod cpu;
#[cfg(target_os = "linux")]
mod cuda;
mod initial;
mod member;
mod proofs;
mod refusals;
mod resuming;
#[cfg(target_os = "linux")]
#[path = "../../../../compute/cuda/stand-in/mod.rs"]
mod stand_in;
mod training;
