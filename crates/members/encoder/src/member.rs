//! The encoder as one kind of member.

use bronca_artifact::{Artifact, ArtifactError, ModelFolder, ModelWriter, Origin, Owner};
use bronca_device::DeviceChoice;
use bronca_member::{Fitted, Kind, Member, Scorer, Training};
use bronca_recipe::Recipe;
use bronca_table::Stored;
use bronca_task::{Failure, LabelledPosts, Observer};
use bronca_text::{Document, Normalizer};

use crate::compressed::CompressedEncoder;
use crate::reading::EncoderReader;
use crate::stored::EncoderFiles;
use crate::{
    BuiltInPosts, Encoder, EncoderScorer, FineTuned, FoldLog, Pretrained, Settings, fine_tune,
};

pub const KIND: Kind = Kind { name: "encoder", record_settings, fit: fit_recipe, open };

/// The recipe's section that holds the [`Settings`].
pub const SECTION: &str = "train-encoder";

fn settings_of(recipe: &Recipe) -> Result<(bronca_text::Settings, Settings), Failure> {
    let settings: Settings = recipe.section(SECTION)?;
    settings.check()?;
    Ok((recipe.section("normalize")?, settings))
}

fn record_settings(recipe: &Recipe, origin: Origin) -> Result<Origin, Failure> {
    let (normalize, settings) = settings_of(recipe)?;
    Ok(origin.with_settings("normalize", &normalize).with_settings(SECTION, &settings))
}

fn fit_recipe(recipe: &Recipe, training: Training) -> Result<Fitted, Failure> {
    let Training { posts, seed, observer, .. } = training;
    let (normalize, settings) = settings_of(recipe)?;
    let normalizer = Normalizer::new(normalize)?;
    let documents = normalizer.normalize_all(posts.texts);
    let texts = &Vec::from_iter(documents.iter().map(Document::text));
    fit(&settings, normalizer, LabelledPosts { texts, ..posts }, seed, observer)
}

/// Fetches the pretrained encoder, and fine-tunes it on posts that `normalizer` has been through.
pub fn fit(
    settings: &Settings,
    normalizer: Normalizer,
    posts: LabelledPosts,
    seed: u64,
    observer: &dyn Observer,
) -> Result<Fitted, Failure> {
    // Too few rows are refused before a gigabyte is downloaded for them.
    bronca_split::folds(posts.labels, posts.groups, settings.folds, seed)?;
    let pretrained = Pretrained::fetch(&settings.model, observer)?;
    let built_in = BuiltInPosts::new(posts.labels.task(), &normalizer);
    let FineTuned { encoder, calibration, log } =
        fine_tune(settings, &pretrained, posts, &built_in, seed, observer)?;
    // Rounding would copy the word vectors while they are shared.
    drop(pretrained);
    let encoder = encoder.rounded();
    Ok(Fitted { member: Box::new(FreshEncoder { normalizer, encoder, log }), calibration })
}

struct FreshEncoder {
    normalizer: Normalizer,
    encoder: Encoder,
    log: FoldLog,
}

impl Member for FreshEncoder {
    fn kind(&self) -> &'static str {
        KIND.name
    }

    fn normalizer_mut(&mut self) -> Option<&mut Normalizer> {
        Some(&mut self.normalizer)
    }

    fn save(&self, model: &mut ModelWriter, owner: Owner) -> Result<(), ArtifactError> {
        model.add(owner, &self.normalizer)?;
        self.encoder.save(model, owner)?;
        model.add(owner, &self.log)
    }

    fn into_scorer(
        self: Box<Self>,
        _: DeviceChoice,
        _: &dyn Observer,
    ) -> Result<Box<dyn Scorer>, Failure> {
        let scorer = EncoderScorer::new(&self.encoder)?;
        Ok(Box::new(EncoderReader { normalizer: self.normalizer, scorer }))
    }
}

/// Its numbers stay on disk until it has to score.
struct OpenedEncoder {
    normalizer: Normalizer,
    encoder: EncoderFiles,
    log: Artifact,
}

fn open(folder: &ModelFolder, owner: Owner) -> Result<Box<dyn Member>, Failure> {
    if CompressedEncoder::is_in(folder, owner) {
        return Ok(Box::new(CompressedEncoder::open(folder, owner)?));
    }
    Ok(Box::new(OpenedEncoder {
        normalizer: folder.load(owner)?,
        encoder: EncoderFiles::open(folder, owner)?,
        log: folder.artifact(owner, FoldLog::KIND)?,
    }))
}

impl Member for OpenedEncoder {
    fn kind(&self) -> &'static str {
        KIND.name
    }

    fn normalizer_mut(&mut self) -> Option<&mut Normalizer> {
        Some(&mut self.normalizer)
    }

    fn save(&self, model: &mut ModelWriter, owner: Owner) -> Result<(), ArtifactError> {
        model.add(owner, &self.normalizer)?;
        let mut files = [&self.log].into_iter().chain(self.encoder.artifacts());
        files.try_for_each(|file| model.add_copy(owner, file))
    }

    fn into_scorer(
        self: Box<Self>,
        _: DeviceChoice,
        _: &dyn Observer,
    ) -> Result<Box<dyn Scorer>, Failure> {
        let Self { normalizer, encoder, .. } = *self;
        Ok(Box::new(EncoderReader { normalizer, scorer: EncoderScorer::read(encoder)? }))
    }
}
