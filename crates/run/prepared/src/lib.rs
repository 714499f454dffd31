//! A member that learned from a user's own tokens or columns.
//!
//! bronca cannot make those from a post. So the member is wrapped: it refuses raw text, and scores
//! the rows of a table that has them. Its kind is its own, so that no older bronca opens it either.

mod further;
mod scorer;

use bronca_artifact::{Artifact, ArtifactError, ModelWriter, Origin, Owner};
use bronca_device::DeviceChoice;
use bronca_edited::OwnTokens;
use bronca_member::{Evidence, Fitted, Member, Scorer};
use bronca_table::{Stored, Table, TableError};
use bronca_task::{Failure, Observer};
use serde::{Deserialize, Serialize};

pub use further::FurtherFeatures;
pub use scorer::NeedsTable;
use scorer::PreparedScorer;

/// As models name it.
pub const KIND: &str = "prepared";

/// What a member needs besides the text.
#[derive(Serialize, Deserialize)]
pub struct Preparation {
    /// The kind of the member inside.
    pub kind: String,
    own_tokens: Option<OwnTokens>,
    #[serde(skip)]
    further: FurtherFeatures,
}

/// Wraps a member that needs it, and records in `origin` the edits of `posts`, which it learned from.
pub fn prepare(
    Fitted { member, calibration }: Fitted,
    posts: &Artifact,
    further: FurtherFeatures,
    origin: &mut Origin,
) -> Fitted {
    let (kind, own_tokens) = (member.kind().to_owned(), OwnTokens::of(posts.origin()));
    let preparation = Preparation { kind, own_tokens, further };
    origin.edits.tables.extend(posts.origin().edits.tables.clone());
    origin.edits.needs = preparation.needs().map(str::to_owned).collect();
    let member = if origin.edits.needs.is_empty() { member } else { preparation.around(member) };
    Fitted { member, calibration }
}

/// Whether built-in posts, to which the settings give this `weight`, may be learned from.
pub fn takes_built_in_posts(posts: &Artifact, weight: f64, observer: &dyn Observer) -> bool {
    let clashes = weight > 0.0 && posts.origin().edits.own_tokens.is_some();
    if clashes {
        observer
            .note("the built-in primer and counterexamples are left out: they lack your tokens");
    }
    !clashes
}

impl Preparation {
    pub fn around(self, member: Box<dyn Member>) -> Box<dyn Member> {
        Box::new(Prepared { preparation: self, member })
    }

    fn needs(&self) -> impl Iterator<Item = &str> {
        self.own_tokens.iter().map(|own| own.column.as_str()).chain(self.further.columns())
    }
}

/// A row for each further feature.
impl Stored for Preparation {
    const KIND: &'static str = "preparation";

    fn to_table(&self) -> Table {
        self.further.to_table().with_header(self)
    }

    fn from_table(table: &Table) -> Result<Self, TableError> {
        Ok(Self { further: FurtherFeatures::from_table(table)?, ..table.header()? })
    }
}

struct Prepared {
    preparation: Preparation,
    member: Box<dyn Member>,
}

impl Member for Prepared {
    fn kind(&self) -> &'static str {
        KIND
    }

    fn save(&self, model: &mut ModelWriter, owner: Owner) -> Result<(), ArtifactError> {
        model.add(owner, &self.preparation)?;
        self.member.save(model, owner)
    }

    fn add_evidence(&self, evidence: &mut Evidence) {
        self.member.add_evidence(evidence);
    }

    fn into_scorer(
        self: Box<Self>,
        device: DeviceChoice,
        observer: &dyn Observer,
    ) -> Result<Box<dyn Scorer>, Failure> {
        let scorer = self.member.into_scorer(device, observer)?;
        Ok(Box::new(PreparedScorer::new(self.preparation, scorer)))
    }
}
