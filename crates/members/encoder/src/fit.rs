//! A whole training: a tuning on the primer, and from there one for each fold and one on all rows.

use bronca_calibration::{Calibration, Threshold};
use bronca_compute::Cpu;
use bronca_primer::{ExtraPosts, Numbered, is_relevant};
use bronca_task::{LabelledPosts, Margins, Observer, Task};
use bronca_text::Normalizer;

use crate::checkpoint::FinishedFolds;
use crate::course::{Course, Syllabus};
use crate::{Encoder, EncoderError, EncoderScorer, FoldLog, FoldReport, Pretrained, Settings};

/// Posts that every fold learns from, and none is tested on. Their weights are not used: an epoch
/// draws a share of the counterexamples instead.
pub struct BuiltInPosts {
    /// Learnt before the corpus.
    pub primer: ExtraPosts,
    /// Learnt among the other rows. In these, naming a group says nothing about the label.
    pub counterexamples: ExtraPosts,
}

impl BuiltInPosts {
    pub fn new(task: &Task, normalizer: &Normalizer) -> Self {
        let normalized = |posts: ExtraPosts| {
            let documents = normalizer.normalize_all(&posts.texts);
            ExtraPosts { texts: documents.iter().map(|it| it.text().to_owned()).collect(), ..posts }
        };
        Self {
            primer: normalized(ExtraPosts::primer(task)),
            counterexamples: normalized(ExtraPosts::about_groups(task)),
        }
    }
}

pub struct FineTuned {
    pub encoder: Encoder,
    /// On margins from an encoder that did not train on their rows.
    pub calibration: Calibration,
    pub log: FoldLog,
}

/// All texts are normalised already. It goes on from the observer's checkpoint, if that is its own.
pub fn fine_tune(
    settings: &Settings,
    pretrained: &Pretrained,
    posts: LabelledPosts,
    built_in: &BuiltInPosts,
    seed: u64,
    observer: &dyn Observer,
) -> Result<FineTuned, EncoderError> {
    settings.check()?;
    let (rows, task) = (posts.texts.len(), posts.labels.task());
    if rows != posts.labels.len() {
        return Err(EncoderError::Lengths { texts: rows, labels: posts.labels.len() });
    }
    let (folds, kept_rows, held_rows) = if settings.holds_out_of(rows) {
        let fold = bronca_split::hold_out(posts.labels, posts.groups, settings.hold_out, seed)?;
        (Vec::new(), fold.train, Some(fold.test))
    } else {
        let folds = bronca_split::folds(posts.labels, posts.groups, settings.folds, seed)?;
        (folds, Vec::from_iter(0..rows), None)
    };

    let (mut texts, mut labels) = (posts.texts.to_vec(), posts.labels.clone());
    let [mut counterexamples, mut primer] =
        [&built_in.counterexamples, &built_in.primer].map(|extra| {
            texts.extend(extra.texts.iter().map(String::as_str));
            labels.append(&extra.labels);
            Vec::from_iter(texts.len() - extra.texts.len()..texts.len())
        });
    let (cpu, tokens) = (Cpu::from_environment()?, pretrained.encode(settings, &texts)?);
    let known = Numbered { terms: &|row| &tokens[primer[row]], labels: &built_in.primer.labels };
    let own = Numbered { terms: &|row| &tokens[row], labels: posts.labels };
    let is_wanted = settings.primer_epochs > 0 || settings.counterexamples > 0.0;
    if is_wanted && !primer.is_empty() && !is_relevant(known, own, observer) {
        (counterexamples, primer) = (Vec::new(), Vec::new());
    }
    let on_corpus = |rows| Syllabus { rows, epochs: settings.epochs };
    let mut syllabi = vec![Syllabus { rows: primer, epochs: settings.primer_epochs }];
    syllabi.extend(folds.iter().map(|fold| on_corpus(fold.train.clone())));
    syllabi.push(on_corpus(kept_rows));
    let course = Course {
        settings,
        pretrained,
        cpu,
        tokens,
        labels,
        counterexamples,
        syllabi,
        seed,
        observer,
    };

    let (run, width) = (course.identify(posts.groups), task.width());
    let fresh = FinishedFolds { run, held_out: vec![0.0; rows * width], log: FoldLog::default() };
    let is_own = |saved: &FinishedFolds| saved.run == run && saved.held_out.len() == rows * width;
    let mut finished = observer.resume().filter(is_own).unwrap_or(fresh);

    // A checkpoint would be as large as the model, so a resumed run learns the primer again.
    let is_primed = course.steps(0..1) > 0;
    let primed = is_primed.then(|| course.tune(0, None)).transpose()?;
    let primed = primed.as_ref().map(|(encoder, _)| encoder);
    // By a scorer, so that the margins carry the rounding that later ones will.
    let margins_of = |encoder: &Encoder, rows: &[usize]| {
        let held_texts = Vec::from_iter(rows.iter().map(|&row| texts[row]));
        EncoderScorer::on(cpu, encoder).margins(&held_texts)
    };
    let record = |held_out: &mut [f32], rows: &[usize], margins: &Margins| {
        for ((at, head), &margin) in margins.indexed_iter() {
            held_out[rows[at] * width + head] = margin;
        }
    };
    for (index, fold) in folds.iter().enumerate().skip(finished.log.folds.len()) {
        let (encoder, losses) = course.tune(1 + index, primed)?;
        let margins = margins_of(&encoder, &fold.test)?;
        record(&mut finished.held_out, &fold.test, &margins);
        let report = FoldReport::new(index + 1, losses, &margins, &posts.labels.select(&fold.test));
        finished.log.folds.push(report.clone());
        observer.checkpoint(|| Ok(finished.clone())).map_err(EncoderError::Observer)?;
        observer.note(&report.to_string());
    }

    let (encoder, _) = course.tune(1 + folds.len(), primed)?;
    let labels = match held_rows {
        Some(held) => {
            record(&mut finished.held_out, &held, &margins_of(&encoder, &held)?);
            posts.labels.only(&held)
        }
        None => posts.labels.clone(),
    };
    let margins =
        Margins::from_shape_vec((rows, width), finished.held_out).expect("it has that size");
    let calibration = Calibration::fit(margins, labels, Threshold::HalfBestF1)?;
    Ok(FineTuned { encoder, calibration, log: finished.log })
}
