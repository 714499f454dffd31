use crate::platt::regress;
use crate::{Calibration, CalibrationError, Threshold};

/// Each member's weight in a sum of their margins, and that sum's calibration.
///
/// Both are fitted on the members' held-out margins, so these must be of the same rows.
pub fn stack(
    members: &[&Calibration],
    threshold: Threshold,
) -> Result<(Vec<f32>, Calibration), CalibrationError> {
    let labels = &members[0].labels;
    if let Some(index) = members.iter().position(|member| member.labels != *labels) {
        return Err(CalibrationError::OtherRows(index + 1));
    }
    // In log-odds all members have one scale, so the penalty treats them alike.
    let log_odds = members
        .iter()
        .flat_map(|member| member.margins.iter().map(|&margin| member.slope() * f64::from(margin)));
    let (slopes, _) = regress(log_odds.collect(), labels)?;
    let weights = members.iter().zip(slopes).map(|(member, slope)| (member.slope() * slope) as f32);
    let weights: Vec<f32> = weights.collect();

    let sum = |row: usize| {
        members.iter().zip(&weights).map(|(member, weight)| weight * member.margins[row]).sum()
    };
    let margins: Vec<f32> = (0..labels.len()).map(sum).collect();
    Ok((weights, Calibration::fit(&margins, labels, threshold)?))
}
