//! Runs the real server on a free port of loopback.

mod batching;
mod files;
mod guard;
mod limits;
mod perspective;
mod scoring;
mod support;
mod tasks;
