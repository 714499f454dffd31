use std::path::Path;

use bronca_artifact::{FolderLock, Origin, Packing, Sealed, write_file};
use bronca_publish::wording::{count, percentage};
use bronca_task::AGGRESSIVE;
use chrono_tz::Tz;

use crate::accounts::Accounts;
use crate::attacks::Attacks;
use crate::discretion::Discretion;
use crate::mentions::Mentions;
use crate::timeline::Timeline;
use crate::{Checked, Estimate, FindingsError, Language, ScoredPosts, Share, page, tables};

pub const REPORT_FILES: [&str; 5] =
    ["report.html", "share.parquet", "timeline.parquet", "authors.parquet", "targets.parquet"];

#[derive(clap::Args, Clone, Debug, Default)]
#[command(about = None, long_about = None)]
pub struct ReportOptions {
    /// The page's language
    #[arg(long, value_enum, default_value = "es")]
    pub language: Language,
    /// Leaves authors' names and quoted posts out of the page and the tables
    #[arg(long)]
    pub public: bool,
    /// The labels or classes that make a post an attack [default: aggressive; else any label, or any class but the calm one]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub attack: Vec<String>,
    /// What the page calls the posts [default: the file's name, unless the page is public]
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
}

/// What a file of scored posts shows.
pub struct Report<'a> {
    pub(crate) posts: &'a ScoredPosts,
    pub(crate) checked: Option<&'a Checked>,
    pub(crate) options: ReportOptions,
    pub(crate) attacks: Attacks<'a>,
    pub(crate) mentions: Mentions,
    pub(crate) discretion: Discretion,
    pub(crate) shares: Vec<Share>,
    pub(crate) timeline: Option<Timeline>,
    pub(crate) authors: Accounts,
    pub(crate) targets: Accounts,
}

impl<'a> Report<'a> {
    /// `checked` must have been read for these posts.
    pub fn new(
        posts: &'a ScoredPosts,
        checked: Option<&'a Checked>,
        options: &ReportOptions,
    ) -> Result<Self, FindingsError> {
        let (attacks, mentions) =
            rayon::join(|| Attacks::find(posts, &options.attack), || Mentions::find(posts));
        let attacks = attacks?;
        let discretion = Discretion::new(options.public, posts);
        Ok(Self {
            posts,
            checked,
            options: options.clone(),
            shares: Share::of_each(posts, checked),
            timeline: Timeline::of(&attacks)?,
            authors: Accounts::authors(&attacks, &discretion)?,
            targets: Accounts::targets(&attacks, &mentions, &discretion)?,
            attacks,
            mentions,
            discretion,
        })
    }

    pub fn shares(&self) -> &[Share] {
        &self.shares
    }

    /// One page that holds its styles and charts, runs no script and fetches nothing.
    pub fn html(&self) -> Result<String, FindingsError> {
        page::render(self)
    }

    /// Writes the [`REPORT_FILES`]. A table that the file cannot answer is written with no rows,
    /// so that none of an earlier report stays behind.
    pub fn write(&self, folder: &Path) -> Result<(), FindingsError> {
        let (html, origin) = (self.html()?, Origin::new("report"));
        let _lock = FolderLock::acquire(folder)?;
        let [page, share, timeline, authors, targets] = REPORT_FILES.map(|name| folder.join(name));
        let seal =
            |path, kind, table| Sealed::table(path, kind, &origin, &table, Packing::Compressed);
        let sealed = [
            seal(&share, "share", tables::share(self))?,
            seal(&timeline, "timeline", tables::timeline(self))?,
            seal(&authors, "authors", tables::accounts(self, "author", &self.authors))?,
            seal(&targets, "targets", tables::accounts(self, "target", &self.targets))?,
        ];
        // The tables replace earlier ones only once nothing else can fail for want of room.
        write_file(&page, html.as_bytes())?;
        Ok(sealed.into_iter().try_for_each(|table| table.commit().map(drop))?)
    }

    /// What was assumed, for the user of the command, who can say otherwise.
    pub fn remarks(&self) -> Vec<String> {
        let (task, mut remarks) = (&self.posts.task, Vec::new());
        if self.options.attack.is_empty() && task.label_meaning(AGGRESSIVE).is_none() {
            let names = self.attacks.heads.iter().map(|&head| task.heads()[head].as_str());
            let names = Vec::from_iter(names).join(" or ");
            remarks.push(format!("an attack is a post marked {names}: --attack chooses others"));
        }
        if self.posts.zone == Some(Tz::UTC) {
            remarks
                .push("days are those of UTC: --time-zone America/Mexico_City moves them".into());
        }
        match self.checked.map(|checked| checked.skipped) {
            None => remarks.push("to correct the shares, label a sample from `bronca pick`".into()),
            Some(0) => {}
            Some(skipped) => remarks.push(format!(
                "posts of the sample that were passed over: {skipped}; the intervals hold only if \
                 that had nothing to do with what they say"
            )),
        }
        remarks
    }

    /// A line for each share.
    pub fn summary(&self) -> String {
        let width = self.shares.iter().map(|share| share.label.chars().count()).max().unwrap_or(0);
        let line = |share: &Share| {
            let basis = match share.corrected {
                Some(Estimate { low, high, .. }) => format!(
                    "95% interval {} to {}, from {} checked posts",
                    percentage(Some(low)),
                    percentage(Some(high)),
                    count(share.checked as u64)
                ),
                None => format!("the model's own count, {} posts", count(share.flagged as u64)),
            };
            format!("{:width$}  {:>6}  {basis}", share.label, percentage(Some(share.best())))
        };
        Vec::from_iter(self.shares.iter().map(line)).join("\n")
    }
}
