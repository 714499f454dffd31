//! The featurize stage: tokens become weighted n-grams.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result};
use bronca_artifact::{
    Artifact, ArtifactWriter, COUNTS, FEATURES, NORMALIZED, Packing, Roles, Sealed, Split, WEIGHTS,
    vocabulary_beside,
};
use bronca_features::{Featurizer, Settings};
use bronca_stage::{StageRecipe, note, protect_inputs};
use bronca_table::{SparseRows, Stored, Table};
use bronca_text::Document;

const STAGE: &str = "featurize";
const CHUNK_ROWS: usize = 2048;

/// Fits a vocabulary on the training rows, and turns every row into weighted n-grams
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    bronca featurize normalized.parquet --recipe ngram-svm --out features.parquet")]
pub struct Args {
    /// A corpus from normalize
    normalized: PathBuf,

    #[command(flatten)]
    recipe: StageRecipe,

    /// The features to write; NAME.parquet gets its vocabulary in NAME.vocabulary.parquet
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(Args { normalized, recipe, out }: Args) -> Result<()> {
    let vocabulary_path = vocabulary_beside(&out);
    for path in [&out, &vocabulary_path] {
        protect_inputs(path, [&normalized, recipe.path()])?;
    }
    let settings: Settings = recipe.load()?.section(STAGE)?;
    let artifact = Artifact::open_as(&normalized, NORMALIZED)?;
    let documents = artifact.rows(&Document::COLUMNS, Document::from_columns)?;
    let roles = Roles::read(&artifact)?;

    let training = roles.labelled(Split::Train);
    let (featurizer, trained) =
        Featurizer::fit(&settings, &training.pick(&documents), &training.labels, &training.groups)
            .with_context(|| format!("cannot featurize {}", normalized.display()))?;

    let ids: Vec<String> = artifact.column("id")?;
    let place_in_training = |row: usize| training.rows.binary_search(&row).ok();
    let features_of = |rows: Range<usize>| {
        let others = rows.clone().filter(|&row| place_in_training(row).is_none());
        let others = featurizer.count(&Vec::from_iter(others.map(|row| &documents[row])));
        let (mut others, mut counts) = (others.iter(), SparseRows::new(featurizer.width()));
        let counted =
            |row| place_in_training(row).map(|at| trained.row(at)).or_else(|| others.next());
        rows.clone().filter_map(counted).for_each(|row| counts.push_row(row));
        let features = Table::new()
            .with_header(&featurizer.width())
            .with_texts("id", ids[rows.clone()].iter().map(String::as_str));
        let features =
            featurizer.weigh(&counts).add_columns(roles.add_columns(features, rows), WEIGHTS);
        counts.add_columns(features, COUNTS)
    };
    let mut writer = ArtifactWriter::create(&out, &features_of(0..0), Packing::Compressed)?;
    writer.write_each(ids.len().div_ceil(CHUNK_ROWS), &|chunk| {
        Ok(features_of(chunk * CHUNK_ROWS..ids.len().min((chunk + 1) * CHUNK_ROWS)))
    })?;

    let origin = artifact.origin_of(STAGE).with_settings(STAGE, &settings);
    let vocabulary = Sealed::state(&vocabulary_path, &origin, &featurizer)?;
    let origin = origin.with_input(Featurizer::KIND, &vocabulary.checksum);
    let features = writer.seal(FEATURES, &origin)?;
    vocabulary.commit()?;
    features.commit()?;
    note(format!("{} terms from {} training rows", featurizer.width(), training.rows.len()));
    Ok(())
}
