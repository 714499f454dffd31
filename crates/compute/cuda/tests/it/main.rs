//! The real launch code and the real kernels, through the stand-in driver.
#![cfg(target_os = "linux")]

mod chain;
mod forms;
mod layers;
mod opening;
mod optimiser;
#[path = "../../stand-in/mod.rs"]
mod stand_in;
