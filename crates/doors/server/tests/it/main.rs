//! Runs the real server on a free port of loopback.

mod batching;
mod files;
mod guard;
mod limits;
mod moderations;
mod origins;
mod perspective;
mod reloading;
mod scoring;
mod support;
mod tasks;
