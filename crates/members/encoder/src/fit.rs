//! A whole training: a tuning on the primer, and from there one for each fold and one on all rows.

use bronca_calibration::{Calibration, Threshold};
use bronca_compute::Cpu;

use crate::checkpoint::identify_run;
use crate::tuning::{Course, Lesson};
use crate::{
    Checkpoint, Encoder, EncoderError, FoldReport, Log, Pretrained, Rows, Scorer, Settings, Stop,
};

/// Watches a training. An error stops it.
pub trait Observer {
    /// After each step. Both counts span all the folds, also those before a resumption.
    fn step(&mut self, _done: u64, _total: u64) -> Result<(), Stop> {
        Ok(())
    }

    /// After each fold, with the state to resume from.
    fn fold(&mut self, _report: &FoldReport, _checkpoint: &Checkpoint) -> Result<(), Stop> {
        Ok(())
    }
}

/// Watches nothing.
impl Observer for () {}

pub struct Fitted {
    pub encoder: Encoder,
    /// On each row's margin from the fold that did not train on it.
    pub calibration: Calibration,
    pub log: Log,
}

pub fn fit<'a>(
    settings: &Settings,
    pretrained: &Pretrained,
    Rows { texts, labels, groups, extras }: Rows<'a>,
    seed: u64,
    resume: Option<Checkpoint>,
    observer: &mut dyn Observer,
) -> Result<Fitted, EncoderError> {
    settings.check()?;
    let rows = texts.len();
    if rows != labels.len() {
        return Err(EncoderError::Lengths { texts: rows, labels: labels.len() });
    }
    let folds = bronca_split::folds(labels, groups, settings.folds, seed)?;
    let (mut texts, mut labels) = (texts.to_vec(), labels.to_vec());
    let mut add = |extra: &'a [(String, bool)]| {
        texts.extend(extra.iter().map(|(text, _)| text.as_str()));
        labels.extend(extra.iter().map(|&(_, label)| label));
        Vec::from_iter(labels.len() - extra.len()..labels.len())
    };
    let (counterexamples, primer) = (add(&extras.counterexamples), add(&extras.primer));
    let tokens = pretrained.encode(settings, &texts)?;
    let id = identify_run(settings, pretrained, &tokens, &labels, groups, seed);
    let start = || Checkpoint { run: id, held_out: vec![0.0; rows], log: Log::default() };
    let mut state = resume.unwrap_or_else(start);
    if state.run != id || state.held_out.len() != rows {
        return Err(EncoderError::ForeignCheckpoint);
    }

    let extra = counterexamples.as_slice();
    let on_corpus = |rows| Lesson { rows, epochs: settings.epochs, extra };
    let mut lessons = vec![Lesson { rows: primer, epochs: settings.primer_epochs, extra }];
    lessons.extend(folds.iter().map(|fold| on_corpus(fold.train.clone())));
    lessons.push(on_corpus((0..rows).collect()));
    let cpu = Cpu::from_environment()?;
    let course = Course { settings, pretrained, cpu, tokens, labels: &labels, lessons, seed };

    // A checkpoint would be as large as the model, so a resumed run learns the primer again.
    let is_primed = course.steps(0..1) > 0;
    let primed = is_primed.then(|| course.tune(0, None, observer)).transpose()?;
    let primed = primed.as_ref().map(|(encoder, _)| encoder);
    for (index, fold) in folds.iter().enumerate().skip(state.log.folds.len()) {
        let (encoder, losses) = course.tune(1 + index, primed, observer)?;
        let (held_texts, held_labels): (Vec<_>, Vec<_>) =
            fold.test.iter().map(|&row| (texts[row], labels[row])).unzip();
        // By a scorer, so that the margins carry the rounding that later ones will.
        let margins = Scorer::on(cpu, &encoder).margins(&held_texts)?;
        fold.test.iter().zip(&margins).for_each(|(&row, &margin)| state.held_out[row] = margin);
        let report = FoldReport::new(index + 1, losses, &margins, &held_labels);
        state.log.folds.push(report.clone());
        observer.fold(&report, &state).map_err(EncoderError::Observer)?;
    }

    let calibration = Calibration::fit(&state.held_out, &labels[..rows], Threshold::HalfBestF1)?;
    let (encoder, _) = course.tune(1 + folds.len(), primed, observer)?;
    Ok(Fitted { encoder, calibration, log: state.log })
}
