//! Times an encoder: steps on a file's first posts, the next ones in bulk, and the rest one by one.
//!
//! Arguments: the encoder's folder, the posts, their labels, and `[train-encoder]` as JSON.

mod allocator;

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use bronca_compute::Cpu;
use bronca_encoder::{EncoderScorer, Pretrained, Settings};
use bronca_task::{Labels, Task};
use serde_json::json;

/// All but the first are timed.
const STEPS: usize = 4;
const BULK_TEXTS: usize = 192;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let [folder, posts, labels, settings] = &arguments[..] else {
        return Err("give an encoder's folder, posts, labels and settings".into());
    };
    let settings: Settings = serde_json::from_str(settings)?;
    let pretrained = Pretrained::load(Path::new(folder))?;
    let posts = std::fs::read_to_string(posts)?;
    let posts: Vec<_> = posts.lines().collect();
    let labels: Vec<_> = std::fs::read_to_string(labels)?.lines().map(|line| line == "1").collect();
    let (training, scoring) = posts.split_at(STEPS * settings.batch_size);
    let (together, alone) = scoring.split_at(BULK_TEXTS);

    let tokens = pretrained.encode(&settings, training)?;
    let tokens: Vec<_> = tokens.iter().map(Vec::as_slice).collect();
    let task = Task::default();
    let mut trainer = pretrained.trainer(&settings, &task, Cpu::from_environment()?);
    let mut ends = Vec::new();
    for batch in tokens.chunks(settings.batch_size).zip(labels.chunks(settings.batch_size)) {
        trainer.differentiate(batch.0, &Labels::from_bools(batch.1), 0);
        trainer.optimise(1.0);
        ends.push(Instant::now());
    }
    let step = (ends[STEPS - 1] - ends[0]).as_secs_f64() / (STEPS - 1) as f64;

    let scorer = EncoderScorer::new(&pretrained.tuned(&settings, &task, trainer))?;
    scorer.margins(alone)?;
    let start = Instant::now();
    let margins = Vec::from_iter(scorer.margins(together)?);
    let (bulk, start) = (start.elapsed().as_secs_f64(), Instant::now());
    alone.chunks(1).try_for_each(|text| scorer.margins(text).map(drop))?;
    let single = start.elapsed().as_secs_f64();
    println!("{}", json!({ "step": step, "bulk": bulk, "single": single, "margins": margins }));
    Ok(())
}
