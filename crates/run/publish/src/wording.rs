//! Numbers as every page and table writes them. Mexico writes them as English does.

pub const MISSING: &str = "–";

pub fn score(value: Option<f64>) -> String {
    value.map_or(MISSING.into(), |value| format!("{value:.3}"))
}

/// With one decimal, or with as many as it takes for a small share not to read as none.
pub fn percentage(share: Option<f64>) -> String {
    match share.map(|share| 100.0 * share) {
        None => MISSING.into(),
        Some(percent) if percent > 0.0 && percent < 0.005 => "<0.01%".into(),
        Some(percent) if percent > 0.0 && percent < 0.095 => format!("{percent:.2}%"),
        Some(percent) => format!("{percent:.1}%"),
    }
}

/// With a comma before each three digits.
pub fn count(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", self::count(count / 1000), count % 1000),
    }
}
