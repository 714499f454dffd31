//! Times one job of a full-size network, on the texts in a JSON file that bench/jobs writes.
//!
//! Arguments: the file, `gru` or `cnn`, the job, and for `step` the batch's texts and tokens.
//! `BENCH_DEVICE=cuda` moves the job to a card.

mod allocator;

use std::error::Error;
use std::sync::Mutex;
use std::time::Instant;

use bronca_compute::{Backend, Cpu};
use bronca_cuda::Cuda;
use bronca_device::DeviceChoice;
use bronca_rnn::{
    Device, EncodedPosts, Example, Network, NetworkScorer, Sequences, Settings, Trainer, fit,
};
use bronca_task::{Failure, Labels, Observer};
use serde::Deserialize;
use serde_json::{Map, Value, json};

type Outcome<T = Value> = Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
struct Encoded {
    dimensions: usize,
    vectors: Vec<f32>,
    texts: Vec<Vec<u32>>,
    labels: Vec<bool>,
    /// In place of the paper's, for a trial at a small size.
    #[serde(default)]
    settings: Map<String, Value>,
    /// How many steps to time, for the same.
    repeats: Option<usize>,
}

struct Bench {
    settings: Settings,
    sequences: Sequences,
    labels: Labels,
    device: Device,
    repeats: Option<usize>,
}

/// When each step ended.
#[derive(Default)]
struct Steps(Mutex<Vec<Instant>>);

impl Observer for Steps {
    fn progress(&self, _: &str, _: u64, _: Option<u64>) -> Result<(), Failure> {
        self.0.lock().expect("no holder panics").push(Instant::now());
        Ok(())
    }
}

fn main() -> Outcome<()> {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let [path, branch, job @ ..] = &arguments[..] else {
        return Err("give a corpus, a branch and a job".into());
    };
    let Encoded { dimensions, vectors, texts, labels, mut settings, repeats } =
        serde_json::from_slice(&std::fs::read(path)?)?;
    let choice =
        std::env::var("BENCH_DEVICE").map_or(Ok(DeviceChoice::Cpu), |name| name.parse())?;
    settings.extend([("second_branch".into(), json!(branch)), ("epochs".into(), json!(1))]);
    let bench = Bench {
        settings: serde_json::from_value(settings.into())?,
        sequences: Sequences { dimensions, vectors, texts },
        labels: Labels::from_bools(&labels),
        device: Device::select(choice)?,
        repeats,
    };
    let result = match job {
        ["step", texts, tokens] if choice == DeviceChoice::Cuda => {
            bench.step(&Cuda::open()?, texts.parse()?, tokens.parse()?, 50)?
        }
        ["step", texts, tokens] => {
            bench.step(&Cpu::from_environment()?, texts.parse()?, tokens.parse()?, 3)?
        }
        ["peak"] => peak()?,
        ["epoch"] => bench.epoch()?,
        ["bulk"] => bench.bulk()?,
        ["single"] => bench.single()?,
        ["weights", path] => bench.write_weights(path)?,
        _ => return Err("the jobs are step, epoch, bulk, single, peak and weights".into()),
    };
    println!("{result}");
    Ok(())
}

fn timed<T, E: Error + 'static>(work: impl FnOnce() -> Result<T, E>) -> Outcome<(f64, T)> {
    let start = Instant::now();
    let result = work()?;
    Ok((start.elapsed().as_secs_f64(), result))
}

/// Operations a second when every thread multiplies operands that lie in its first cache.
fn peak() -> Outcome {
    let cpu = Cpu::from_environment()?;
    let start = Instant::now();
    let operations: u64 = rayon::broadcast(|_| cpu.multiply_cached(400_000)).iter().sum();
    Ok(json!({ "flops": operations as f64 / start.elapsed().as_secs_f64() }))
}

impl Bench {
    fn network(&self) -> Outcome<Network> {
        Ok(Network::initial(
            self.settings.architecture(self.sequences.dimensions, self.labels.task()),
            0,
        )?)
    }

    /// The median of warm steps on the corpus's first tokens, cut into texts of one length.
    fn step<B: Backend + Clone>(
        &self,
        backend: &B,
        texts: usize,
        tokens: usize,
        least_repeats: usize,
    ) -> Outcome {
        let settings = Settings { batch_size: texts, ..self.settings.clone() };
        let words = self.sequences.texts.concat();
        let batch = words.chunks(tokens).zip(0..texts);
        let batch: Vec<_> =
            batch.map(|(text, row)| Example::real(text, self.labels.row(row))).collect();
        let network = self.network()?;

        // The peer draws other dropout masks, so the two sides compare a loss without any.
        let steady = Settings { spatial_dropout: 0.0, dropout: 0.0, ..settings.clone() };
        let loss = Trainer::new(backend, &steady, &network, &self.sequences, 0)?.step(&batch)?;
        let mut trainer = Trainer::new(backend, &settings, &network, &self.sequences, 0)?;
        trainer.step(&batch)?;
        let mut times = Vec::new();
        for _ in 0..self.repeats.unwrap_or((4096 / (texts * tokens)).max(least_repeats)) {
            times.push(timed(|| trainer.step(&batch))?.0);
        }
        times.sort_by(f64::total_cmp);
        Ok(json!({ "seconds": times[times.len() / 2], "loss": loss }))
    }

    /// One epoch of `fit`, from the end of its first step to the end of its last.
    fn epoch(&self) -> Outcome {
        let Self { settings, sequences, labels, device, .. } = self;
        let groups: Vec<_> = (0..labels.len() as u32).collect();
        let posts = EncodedPosts { sequences, labels, groups: &groups, synthetic: &[] };
        let steps = Steps::default();
        let log = fit(settings, posts, device, 0, &steps)?.log;
        let ends = steps.0.into_inner()?;
        let (count, taken) = (ends.len() as f64, ends[ends.len() - 1] - ends[0]);
        let seconds = taken.as_secs_f64() * count / (count - 1.0);
        let held_out = bronca_split::hold_out(labels, &groups, settings.validation_share, 0)?.test;
        Ok(json!({ "seconds": seconds, "loss": log.epochs[0].loss, "held_out": held_out }))
    }

    fn bulk(&self) -> Outcome {
        let network = self.network()?;
        let scorer = NetworkScorer::new(&network, &self.device)?;
        scorer.margins(&self.sequences)?;
        let (seconds, margins) = timed(|| scorer.margins(&self.sequences))?;
        Ok(json!({ "seconds": seconds, "margins": margins.as_slice() }))
    }

    /// The mean over the first 200 texts, each in a call of its own with its own vectors.
    fn single(&self) -> Outcome {
        let scorer = NetworkScorer::new(&self.network()?, &self.device)?;
        let alone = |text: &Vec<u32>| Sequences {
            dimensions: self.sequences.dimensions,
            vectors: text.iter().flat_map(|&word| self.sequences.vector(word)).copied().collect(),
            texts: vec![(0..text.len() as u32).collect()],
        };
        let calls: Vec<_> = self.sequences.texts.iter().take(200).map(alone).collect();
        scorer.margins(&calls[0])?;
        let score_each =
            || calls.iter().map(|call| scorer.margins(call)).collect::<Result<Vec<_>, _>>();
        let (seconds, margins) = timed(score_each)?;
        Ok(
            json!({ "seconds": seconds / calls.len() as f64, "margins": Vec::from_iter(margins.iter().flatten()) }),
        )
    }

    /// Gives the peers the same weights, as little-endian floats.
    fn write_weights(&self, path: &str) -> Outcome {
        let network = self.network()?;
        let values = network.tensors().iter().flat_map(|tensor| &tensor.values);
        std::fs::write(path, values.flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())?;
        Ok(json!({ "device": self.device.describe() }))
    }
}
