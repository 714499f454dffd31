use bronca_artifact::{Origin, Savepoint};
use bronca_calibration::Calibration;
use bronca_encoder::{
    Checkpoint, EncoderError, Fitted, FoldReport, Log, Observer, Scorer, Settings, Stop,
};
use bronca_metrics::Confusion;
use bronca_table::Stored;

use crate::cases::{Task, bits, fixture, on_threads, quick_settings};

fn f1(margins: &[f32], labels: &[bool]) -> f64 {
    Confusion::of(labels, &margins.iter().map(|&margin| margin > 0.0).collect::<Vec<_>>()).f1()
}

fn held_out(fitted: &Fitted) -> Vec<f32> {
    fitted.calibration.to_table().column("margin").unwrap()
}

fn outcome(fitted: &Fitted) -> (Vec<u32>, Calibration, Log) {
    let margins = Scorer::new(&fitted.encoder).unwrap().margins(&Task::new(9, 5).texts()).unwrap();
    (bits(&margins), fitted.calibration.clone(), fitted.log.clone())
}

#[test]
fn the_folds_and_the_last_tuning_learn_a_word() {
    let (train, test) = (Task::new(300, 0), Task::new(90, 1));
    let fitted = train.fit(&quick_settings()).unwrap();
    let margins = Scorer::new(&fitted.encoder).unwrap().margins(&test.texts()).unwrap();
    assert!(f1(&held_out(&fitted), &train.labels) > 0.9, "{:?}", fitted.log);
    assert!(f1(&margins, &test.labels) > 0.9);
    assert_eq!(Log::from_table(&fitted.log.to_table()).unwrap(), fitted.log);
}

#[test]
fn counterexamples_teach_what_the_rows_do_not() {
    let mut task = Task::new(150, 0);
    task.extras.counterexamples = vec![("tu tu".to_owned(), true); 40];
    let flagged = [0.0, 0.5].map(|counterexamples| {
        let fitted = task.fit(&Settings { counterexamples, ..quick_settings() }).unwrap();
        assert_eq!(held_out(&fitted).len(), 150);
        Scorer::new(&fitted.encoder).unwrap().margins(&["tu tu"]).unwrap()[0] > 0.0
    });
    assert_eq!(flagged, [false, true]);
}

#[test]
fn every_tuning_starts_from_what_the_primer_taught() {
    let (mut task, primer, test) = (Task::new(24, 0), Task::new(300, 2), Task::new(90, 1));
    task.extras.primer = primer.texts.into_iter().zip(primer.labels).collect();
    let learnt = [0, 4].map(|primer_epochs| {
        let fitted = task.fit(&Settings { primer_epochs, epochs: 1, ..quick_settings() }).unwrap();
        let margins = Scorer::new(&fitted.encoder).unwrap().margins(&test.texts()).unwrap();
        [f1(&held_out(&fitted), &task.labels) > 0.8, f1(&margins, &test.labels) > 0.8]
    });
    assert_eq!(learnt, [[false; 2], [true; 2]]);
}

#[test]
fn a_row_s_own_text_moves_no_other_margin_of_its_fold() {
    let (mut rows, settings) = (Task::new(60, 0), Settings { epochs: 1, ..quick_settings() });
    let before = held_out(&rows.fit(&settings).unwrap());
    rows.texts[0] = "otra cosa".to_owned();
    let after = held_out(&rows.fit(&settings).unwrap());
    let groups: Vec<_> = (0..60).collect();
    for fold in bronca_split::folds(&rows.labels, &groups, settings.folds, 3).unwrap() {
        let same = fold.test.iter().all(|&row| row == 0 || before[row] == after[row]);
        assert_eq!(same, fold.test.contains(&0));
    }
}

#[test]
fn one_seed_gives_the_same_bits_on_any_thread_count() {
    // Batches of this size are cut into several tasks.
    let (rows, settings) = (Task::new(300, 0), quick_settings());
    let settings = Settings { epochs: 2, batch_size: 200, ..settings };
    let [one, five] = [1, 5].map(|threads| on_threads(threads, || rows.fit(&settings).unwrap()));
    assert_eq!(outcome(&one), outcome(&five));
}

struct Interrupter {
    savepoint: Savepoint,
    last_step: (u64, u64),
}

impl Observer for Interrupter {
    fn step(&mut self, done: u64, total: u64) -> Result<(), Stop> {
        assert_eq!(done, self.last_step.0 + 1);
        self.last_step = (done, total);
        Ok(())
    }

    fn fold(&mut self, report: &FoldReport, checkpoint: &Checkpoint) -> Result<(), Stop> {
        self.savepoint.save(checkpoint)?;
        if report.fold == 2 { Err("interrupted".into()) } else { Ok(()) }
    }
}

#[test]
fn a_resumed_run_ends_on_the_same_bits_and_only_its_own_checkpoint_serves() {
    let (rows, settings) = (Task::new(60, 0), Settings { epochs: 2, ..quick_settings() });
    let scratch = tempfile::tempdir().unwrap();
    let savepoint = Savepoint::beside(&scratch.path().join("model"), &Origin::new("test"));
    let mut observer = Interrupter { savepoint, last_step: (0, 0) };
    assert!(matches!(
        rows.fit_with(&settings, None, &mut observer),
        Err(EncoderError::Observer(_))
    ));

    let checkpoint: Checkpoint = observer.savepoint.load().unwrap();
    assert_eq!(checkpoint.log().folds.len(), 2);
    let resumed = rows.fit_with(&settings, Some(checkpoint.clone()), &mut observer).unwrap();
    assert_eq!(outcome(&resumed), outcome(&rows.fit(&settings).unwrap()));
    assert_eq!(observer.last_step, (26, 26));

    let foreign = Task::new(60, 1).fit_with(&settings, Some(checkpoint), &mut ());
    assert!(matches!(foreign, Err(EncoderError::ForeignCheckpoint)));
}

#[test]
fn the_recipe_states_the_defaults() {
    let recipe = std::fs::read_to_string(fixture("../../../../../recipes/encoder.toml")).unwrap();
    let section = recipe.parse::<toml::Table>().unwrap().remove("train-encoder").unwrap();
    assert_eq!(section.try_into::<Settings>().unwrap(), Settings::default());
}
