//! The apostrophe that stops a spreadsheet from running a cell of our CSV as a formula.

pub const GUARD: char = '\'';

/// Whether `cell` is written behind [`GUARD`]. A cell that only looks guarded is guarded too, so
/// that [`unguard`] always gives back the original.
pub fn needs_guard(cell: &str) -> bool {
    let bare = cell.trim_start_matches(GUARD);
    bare.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_negative_number(bare)
}

pub fn unguard(cell: &str) -> &str {
    cell.strip_prefix(GUARD).filter(|rest| needs_guard(rest)).unwrap_or(cell)
}

fn is_negative_number(cell: &str) -> bool {
    cell.starts_with('-') && cell.parse::<f64>().is_ok_and(f64::is_finite)
}
