//! A network with its normaliser and word vectors: its stages in memory, and its files.

use bronca_artifact::{ArtifactError, ModelFolder, ModelWriter, Origin, Owner, VECTORS};
use bronca_compute::Heads;
use bronca_device::DeviceChoice;
use bronca_member::{EpochLosses, Evidence, Fitted, Kind, Member, Scorer, Training};
use bronca_recipe::{Recipe, RecipeError};
use bronca_table::Stored;
use bronca_task::{Failure, LabelledPosts, Observer};
use bronca_text::Normalizer;
use bronca_vectors::{read_file, train_on_posts};

use crate::scorer::RnnScorer;
use crate::{
    Device, EncodedPosts, Epoch, EpochLog, FittedNetwork, Network, NetworkScorer, Settings, Vectors,
};

pub const KIND: Kind = Kind { name: "rnn", record_settings, fit, open };

struct RnnSections {
    normalize: bronca_text::Settings,
    embed: bronca_vectors::Settings,
    balance: bronca_resample::Settings,
    train: Settings,
}

impl RnnSections {
    fn of(recipe: &Recipe) -> Result<Self, RecipeError> {
        Ok(Self {
            normalize: recipe.section("normalize")?,
            embed: recipe.section("embed")?,
            balance: recipe.section("balance")?,
            train: recipe.section("train-rnn")?,
        })
    }
}

fn record_settings(recipe: &Recipe, origin: Origin) -> Result<Origin, Failure> {
    let RnnSections { normalize, embed, balance, train } = RnnSections::of(recipe)?;
    embed.check()?;
    train.check()?;
    Ok(origin
        .with_settings("normalize", &normalize)
        .with_settings("embed", &embed)
        .with_settings("balance", &balance)
        .with_settings("train-rnn", &train))
}

fn fit(recipe: &Recipe, training: Training) -> Result<Fitted, Failure> {
    let RnnSections { normalize, embed, balance, train } = RnnSections::of(recipe)?;
    let Training { posts, unlabelled, seed, observer, .. } = training;
    let LabelledPosts { texts, labels, groups } = posts;
    bronca_split::require_each_class(labels, 1)?;
    let device = Device::select_for(training.device, observer)?;

    let normalizer = Normalizer::new(normalize.clone())?;
    let vectors = Vectors::InMemory(match training.vectors {
        Some(file) => file.read(|path| Ok(read_file(path)?))?,
        None => training.once(&(normalize, &embed), || {
            train_on_posts(&embed, &normalizer, posts, unlabelled, seed, observer)
        })?,
    });
    let sequences = &vectors.encode(&normalizer.normalize_all(texts))?;
    let synthetic = &bronca_resample::dense(&balance, &sequences.means(), labels, seed, observer)?;
    let posts = EncodedPosts { sequences, labels, groups, synthetic };
    Ok(crate::fit(&train, posts, &device, seed, observer)?.into_member(normalizer, vectors))
}

fn open(folder: &ModelFolder, owner: Owner) -> Result<Box<dyn Member>, Failure> {
    let weights = folder.artifact(owner, Network::KIND)?;
    // A normaliser with lemmas takes about as long to load as a network.
    let (normalizer, network) = rayon::join(|| folder.load(owner), || weights.load::<Network>());
    let network = network?;
    if network.architecture().heads != Heads::of(&folder.origin().task) {
        return Err(weights.damaged("it does not fit the model's labels").into());
    }
    let vectors = Vectors::open(folder.artifact(owner, VECTORS)?)?;
    Ok(Box::new(Rnn { normalizer: normalizer?, vectors, network, log: folder.load(owner)? }))
}

struct Rnn {
    normalizer: Normalizer,
    vectors: Vectors,
    network: Network,
    log: EpochLog,
}

impl FittedNetwork {
    /// Joins it to the normaliser and the vectors that encoded its posts.
    pub fn into_member(self, normalizer: Normalizer, vectors: Vectors) -> Fitted {
        let Self { network, calibration, log } = self;
        Fitted { member: Box::new(Rnn { normalizer, vectors, network, log }), calibration }
    }
}

impl Member for Rnn {
    fn kind(&self) -> &'static str {
        KIND.name
    }

    fn normalizer_mut(&mut self) -> Option<&mut Normalizer> {
        Some(&mut self.normalizer)
    }

    fn save(&self, model: &mut ModelWriter, owner: Owner) -> Result<(), ArtifactError> {
        model.add(owner, &self.normalizer)?;
        self.vectors.save(model, owner)?;
        model.add(owner, &self.network)?;
        model.add(owner, &self.log)
    }

    fn add_evidence(&self, evidence: &mut Evidence) {
        let losses =
            |epoch: &Epoch| EpochLosses { training: epoch.loss, validation: epoch.validation_loss };
        evidence.epochs = self.log.epochs.iter().map(losses).collect();
    }

    fn into_scorer(
        self: Box<Self>,
        device: DeviceChoice,
        observer: &dyn Observer,
    ) -> Result<Box<dyn Scorer>, Failure> {
        let Self { normalizer, vectors, network, .. } = *self;
        let max_tokens = network.architecture().max_tokens;
        let network = NetworkScorer::new(&network, &Device::select_for(device, observer)?)?;
        Ok(Box::new(RnnScorer { normalizer, vectors, network, max_tokens }))
    }
}
