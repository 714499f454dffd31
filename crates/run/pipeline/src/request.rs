//! A whole training in one call, for doors that hold their posts in memory.

use std::path::Path;

use bronca_artifact::{ModelWriter, Origin, fingerprint};
use bronca_device::DeviceChoice;
use bronca_member::{NoBetterThanChance, Training};
use bronca_recipe::Setting;
use bronca_table::Table;
use bronca_task::{LabelledPosts, Labels, Observer};

use crate::{PipelineError, Start, fit, plans};

pub struct Request<'a> {
    pub recipe: &'a str,
    pub settings: &'a [Setting],
    /// A model to adapt. `labels` then has its heads.
    pub start: Option<Start>,
    pub texts: &'a [&'a str],
    /// A row for each text. A text with no label at all counts among `unlabelled`.
    pub labels: &'a Labels,
    /// The user's own groups, one for each text. Duplicates are kept together in any case.
    pub groups: Option<&'a [u32]>,
    pub unlabelled: &'a [&'a str],
    pub seed: u64,
    pub device: DeviceChoice,
    pub observer: &'a dyn Observer,
    /// The model folder to write.
    pub out: &'a Path,
}

/// Writes the model even if it is no better than chance, and returns that for the door to warn of.
pub fn train(request: Request) -> Result<Option<NoBetterThanChance>, PipelineError> {
    let Request { texts, labels, seed, device, observer, .. } = request;
    let lengths = [("labels", Some(labels.len())), ("groups", request.groups.map(<[_]>::len))];
    for (what, found) in lengths {
        if let Some(found) = found.filter(|&found| found != texts.len()) {
            return Err(PipelineError::Lengths { texts: texts.len(), found, what });
        }
    }
    let plan = plans(&[request.recipe.to_owned()], request.settings)?.remove(0);
    let model = ModelWriter::create(request.out)?;

    let mut groups = bronca_split::groups(texts);
    if let Some(own) = request.groups {
        bronca_split::join_groups(&mut groups, own.iter().map(Some));
    }
    let (rows, others): (Vec<_>, Vec<_>) = (0..texts.len()).partition(|&at| labels.is_labelled(at));
    let posts = LabelledPosts {
        texts: &Vec::from_iter(rows.iter().map(|&row| texts[row])),
        labels: &labels.select(&rows),
        groups: &Vec::from_iter(rows.iter().map(|&row| groups[row])),
    };
    let unlabelled = others.iter().map(|&row| texts[row]).chain(request.unlabelled.iter().copied());
    let unlabelled = &Vec::from_iter(unlabelled);

    let all = Table::new().with_texts("text", texts.iter().copied());
    let all = labels.add_columns(all, 0..texts.len()).with_column("group", groups);
    let origin = Origin { unlabelled: others.len(), ..Origin::new("train") };
    let origin = origin.with_input("posts", &fingerprint(&all)).with_seed(seed);
    let training =
        Training { posts, unlabelled, vectors: None, shared: None, device, seed, observer };
    let (trained, search) = match request.start {
        Some(start) => {
            let adapted = start.adapt(&plan, training, &origin)?;
            adapted.changes.iter().for_each(|change| observer.note(&change.to_string()));
            (adapted.trained, None)
        }
        None => fit(&plan, training, &origin)?,
    };

    // The last chance for the observer to cancel.
    observer.progress("saving", 1, Some(1))?;
    trained.save(bronca_search::with_outcome(model, search.as_ref())?)?;
    Ok(trained.require_skill().err())
}
