//! The compress stage: a model keeps only what tuning changed in its encoders.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use bronca_artifact::Owner;
use bronca_encoder::{Compression, KIND, SECTION, compress};
use bronca_model::{ModelPlace, read_trained};
use bronca_stage::{Console, ModelOut};
use serde_json::{Value, json};

/// Stores a model's encoders only as their differences from the pretrained ones, which scoring then downloads
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bronca compress model --out small")]
pub struct Args {
    /// A model folder with an encoder
    model: PathBuf,

    /// The size of each encoder's differences; the word vectors that moved least are left out to meet it
    #[arg(long, value_name = "MB", default_value_t = 13.5)]
    megabytes: f64,

    /// The directions of each matrix's difference that are kept in 8 bits, beside one bit for each weight
    #[arg(long, value_name = "N", default_value_t = 8)]
    rank: usize,

    /// The share of the tuning's change that is kept; less than all can do better on other kinds of post
    #[arg(long, value_name = "SHARE", default_value_t = 1.0)]
    strength: f32,

    /// The encoder that was tuned, as a Hugging Face name or a folder [default: the one it was trained from]
    #[arg(long, value_name = "NAME|FOLDER")]
    pretrained: Option<String>,

    #[command(flatten)]
    out: ModelOut,
}

pub fn run(Args { model, megabytes, rank, strength, pretrained, out }: Args) -> Result<()> {
    ensure!(megabytes > 0.0, "--megabytes is {megabytes}: it must be above 0");
    ensure!(strength > 0.0 && strength <= 1.0, "--strength is {strength}: give a share up to 1");
    let compressed = out.claim([&model])?;
    let folder = ModelPlace::of(&model).open()?;
    let (mut trained, name) = (read_trained(&folder)?, model.display());
    ensure!(
        folder.members().iter().any(|kind| kind == KIND.name),
        "{name} has no encoder, and nothing else can be compressed"
    );

    let console = Console::default();
    let mut recorded = pretrained_names(&json!(trained.origin.settings)).into_iter();
    let members = trained.members.iter_mut().enumerate();
    for (index, member) in members.filter(|(_, member)| member.kind() == KIND.name) {
        let unknown = || format!("{name} does not say what it was tuned from: pass --pretrained");
        let pretrained = pretrained.clone().or(recorded.next()).with_context(unknown)?;
        let compression = Compression { pretrained, rank, megabytes, strength };
        *member = compress(&folder, Owner::Member(index), &compression, &console)?;
    }
    trained.origin = trained.origin.with_input("uncompressed", folder.manifest().checksum());
    Ok(trained.save_if_useful(compressed, out.force, &console)?)
}

/// One for each encoder, in the members' order. A stack lists its members' settings.
fn pretrained_names(settings: &Value) -> Vec<String> {
    match settings["member"].as_array() {
        Some(members) => members.iter().flat_map(pretrained_names).collect(),
        None => Vec::from_iter(settings[SECTION]["model"].as_str().map(str::to_owned)),
    }
}
