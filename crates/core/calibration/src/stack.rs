use bronca_task::{Labels, Margins};
use ndarray::Array2;

use crate::platt::regress;
use crate::{Calibration, CalibrationError, Threshold, of_head};

/// The weights of a sum of the members' margins, with a row for each member and a column for each
/// head, and that sum's calibration.
///
/// Both are fitted on the rows that every member held out. The members' calibrations list the same
/// rows, with no labels for those that they did not hold out.
pub fn stack(
    members: &[&Calibration],
    threshold: Threshold,
) -> Result<(Array2<f32>, Calibration), CalibrationError> {
    weigh(members, threshold, |labels, head| {
        // In log-odds all members have one scale, so the penalty treats them alike.
        let log_odds = members.iter().flat_map(|member| {
            let (margins, _) = of_head(&member.margins, labels, head);
            margins.into_iter().map(move |margin| member.curves[head].slope() * f64::from(margin))
        });
        Ok(regress(log_odds.collect(), &labels.of_head(head).1)?.0)
    })
}

/// As [`stack`], where each member's log-odds count by its given share.
pub fn mix(
    members: &[&Calibration],
    shares: &[f64],
    threshold: Threshold,
) -> Result<(Array2<f32>, Calibration), CalibrationError> {
    weigh(members, threshold, |_, _| Ok(shares.to_vec()))
}

fn weigh(
    members: &[&Calibration],
    threshold: Threshold,
    shares: impl Fn(&Labels, usize) -> Result<Vec<f64>, CalibrationError>,
) -> Result<(Array2<f32>, Calibration), CalibrationError> {
    let labels = &held_out_by_all(members)?;
    bronca_split::require_each_class(labels, 1)?;
    let mut weights = Array2::zeros((members.len(), labels.task().width()));
    for (head, mut weights) in weights.columns_mut().into_iter().enumerate() {
        for ((weight, member), share) in weights.iter_mut().zip(members).zip(shares(labels, head)?)
        {
            *weight = (member.curves[head].slope() * share) as f32;
        }
    }
    let mut margins = Margins::zeros(members[0].margins.dim());
    for (member, weights) in members.iter().zip(weights.rows()) {
        margins += &(&member.margins * &weights);
    }
    Ok((weights, Calibration::fit(margins, labels.clone(), threshold)?))
}

fn held_out_by_all(members: &[&Calibration]) -> Result<Labels, CalibrationError> {
    let mut shared = members[0].labels.clone();
    for (number, Calibration { labels, .. }) in (1..).zip(members) {
        if labels.len() != shared.len() || labels.task() != shared.task() {
            return Err(CalibrationError::OtherRows(number));
        }
        let in_both = |&row: &usize| labels.is_labelled(row) && shared.is_labelled(row);
        let rows = Vec::from_iter((0..labels.len()).filter(in_both));
        if rows.is_empty() || labels.select(&rows) != shared.select(&rows) {
            return Err(CalibrationError::OtherRows(number));
        }
        shared = shared.only(&rows);
    }
    Ok(shared)
}
