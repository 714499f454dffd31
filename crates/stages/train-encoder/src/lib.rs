//! The train-encoder stage: a pretrained encoder is fine-tuned.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use bronca_artifact::{Roles, Split};
use bronca_encoder::{SECTION, Settings};
use bronca_member::Trained;
use bronca_prepared::{FurtherFeatures, prepare, takes_built_in_posts};
use bronca_stage::{Console, ModelOut, Seed, TokensRecipe};
use bronca_task::LabelledPosts;
use bronca_text::{Document, Normalizer};

/// Fine-tunes a BERT-family encoder on the CPU; an interrupted run goes on from its last fold
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  bronca train-encoder normalized.parquet --recipe encoder --out model"
)]
pub struct Args {
    /// A corpus from normalize, or your edit of one
    normalized: PathBuf,

    #[command(flatten)]
    recipe: TokensRecipe,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    out: ModelOut,
}

pub fn run(Args { normalized, recipe, seed, out }: Args) -> Result<()> {
    let (sections, console) = (recipe.load()?, Console::default());
    let mut settings: Settings = sections.section(SECTION)?;
    settings.check()?;
    let model = out.claim(recipe.paths().chain([normalized.as_path()]))?;
    let corpus = bronca_edited::normalized(&normalized, &sections, &console)?;
    let further = FurtherFeatures::unread(&corpus, &console);
    let built_in_weight = settings.primer_epochs as f64 + settings.counterexamples;
    if !takes_built_in_posts(&corpus, built_in_weight, &console) {
        (settings.primer_epochs, settings.counterexamples) = (0, 0.0);
    }
    let normalizer = corpus.rebuild("normalize", Normalizer::new)?;
    let mut origin =
        corpus.origin_of(SECTION).with_seed(seed.value).with_settings(SECTION, &settings);

    let documents = corpus.rows(&Document::COLUMNS, Document::from_columns)?;
    let training = Roles::read(&corpus)?.labelled(Split::Train);
    let texts = &Vec::from_iter(training.pick(&documents).into_iter().map(Document::text));
    let posts = LabelledPosts { texts, labels: &training.labels, groups: &training.groups };
    let console = Console::resumable(&out.path, &origin);
    let fitted = bronca_encoder::fit(&settings, normalizer, posts, seed.value, &console)
        .map_err(|failure| anyhow!(failure))
        .with_context(|| format!("cannot train on {}", normalized.display()))?;

    let fitted = prepare(fitted, &corpus, further, &mut origin);
    Trained::of(fitted, &training.labels, origin).save_if_useful(model, out.force, &console)?;
    console.discard_checkpoints();
    Ok(())
}
