//! `use bronca_allocator as _;` gives a program mimalloc.
//!
//! The system's allocator hands large blocks back at once, and each new one faults in page by page.
//! This is a crate of its own so that it is optimised, whatever its users are.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
