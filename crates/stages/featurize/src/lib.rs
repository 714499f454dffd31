//! The featurize stage: tokens become weighted n-grams.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result};
use bronca_artifact::{
    ArtifactWriter, COUNTS, FEATURE_PREFIX, FEATURES, Packing, Roles, Sealed, Split, WEIGHTS,
    vocabulary_beside,
};
use bronca_edited::{CHECKSUM, OwnTokens, RowChecksums};
use bronca_features::{Featurizer, Settings};
use bronca_stage::{Console, TokensRecipe, note, protect_inputs};
use bronca_table::{Counts, RowSource, Stored, Table};
use bronca_text::Document;

const STAGE: &str = "featurize";
const CHUNK_ROWS: usize = 2048;

/// Fits a vocabulary on the training rows, and turns every row into weighted n-grams
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    bronca featurize normalized.parquet --recipe ngram-svm --out features.parquet")]
pub struct Args {
    /// A corpus from normalize, or your edit of one
    normalized: PathBuf,

    #[command(flatten)]
    recipe: TokensRecipe,

    /// The features to write; NAME.parquet gets its vocabulary in NAME.vocabulary.parquet
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(Args { normalized, recipe, out }: Args) -> Result<()> {
    let vocabulary_path = vocabulary_beside(&out);
    for path in [&out, &vocabulary_path] {
        protect_inputs(path, recipe.paths().chain([normalized.as_path()]))?;
    }
    let recipe = recipe.load()?;
    let settings: Settings = recipe.section(STAGE)?;
    let artifact = bronca_edited::normalized(&normalized, &recipe, &Console::default())?;
    let documents = artifact.rows(&Document::COLUMNS, Document::from_columns)?;
    let roles = Roles::read(&artifact)?;

    let training = roles.labelled(Split::Train);
    let (featurizer, trained) =
        Featurizer::fit(&settings, &training.pick(&documents), &training.labels, &training.groups)
            .with_context(|| format!("cannot featurize {}", normalized.display()))?;

    // With these, an edit of the features can be checked and trained on, and a model can score it.
    let origin = artifact.origin_of(STAGE).with_settings(STAGE, &settings);
    let own_column = OwnTokens::of(&origin).map(|own| own.column);
    let checksums = RowChecksums::new(&origin, own_column.as_deref());
    let further = artifact.columns().filter(|name| name.starts_with(FEATURE_PREFIX));
    let carried = ["id", "text"].into_iter().chain(own_column.as_deref()).chain(further);
    let carried = artifact.table(&Vec::from_iter(carried))?.to_batch();

    let place_in_training = |row: usize| training.rows.binary_search(&row).ok();
    let features_of = |rows: Range<usize>| {
        let others = rows.clone().filter(|&row| place_in_training(row).is_none());
        let others = featurizer.count(&Vec::from_iter(others.map(|row| &documents[row])));
        let (mut others, mut counts) = (others.iter(), Counts::new(featurizer.width()));
        let counted =
            |row| place_in_training(row).map(|at| trained.row(at)).or_else(|| others.next());
        rows.clone().filter_map(counted).for_each(|row| counts.copy_row(row));
        let (weights, counts) = (featurizer.weigh(&counts), counts.to_rows());
        let posts = carried.slice(rows.start, rows.len());
        let posts = Table::from_batch(featurizer.width().into(), &posts);
        let features = weights.add_columns(roles.add_columns(posts, rows), WEIGHTS);
        let sums = weights.iter().zip(counts.iter()).map(|rows| checksums.of(rows.0, rows.1));
        counts.add_columns(features, COUNTS).with_column(CHECKSUM, sums)
    };
    let mut writer = ArtifactWriter::create(&out, &features_of(0..0), Packing::Compressed)?;
    writer.write_each(documents.len().div_ceil(CHUNK_ROWS), &|chunk| {
        Ok(features_of(chunk * CHUNK_ROWS..documents.len().min((chunk + 1) * CHUNK_ROWS)))
    })?;

    let vocabulary = Sealed::state(&vocabulary_path, &origin, &featurizer)?;
    let origin = origin.with_input(Featurizer::KIND, &vocabulary.checksum);
    let features = writer.seal(FEATURES, &origin)?;
    vocabulary.commit()?;
    features.commit()?;
    note(format!("{} terms from {} training rows", featurizer.width(), training.rows.len()));
    Ok(())
}
