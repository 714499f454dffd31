//! Gathers what the templates show. They escape every value but the charts.

mod accounts;
mod charts;
mod quotes;
mod when;

use bronca_task::AGGRESSIVE;
use minijinja::value::Kwargs;
use minijinja::{Value, context};

use crate::phrases::{Phrases, written};
use crate::terms::{Term, TermKind, marking};
use crate::{FindingsError, Report, Share};

const TEMPLATES: [(&str, &str); 7] = [
    ("report.html", include_str!("../../templates/report.html")),
    ("parts.html", include_str!("../../templates/parts.html")),
    ("threats.html", include_str!("../../templates/threats.html")),
    ("shares.html", include_str!("../../templates/shares.html")),
    ("when.html", include_str!("../../templates/when.html")),
    ("said.html", include_str!("../../templates/said.html")),
    ("report.css", include_str!("../../templates/report.css")),
];
const LISTED_TERMS: usize = 12;

/// A report in one language.
struct Page<'a> {
    report: &'a Report<'a>,
    phrases: Phrases,
    attack_rows: Vec<usize>,
}

pub fn render(report: &Report) -> Result<String, FindingsError> {
    let Report { posts, attacks, options, .. } = report;
    let phrases = Phrases(options.language);
    let page = Page { report, phrases, attack_rows: attacks.rows().collect() };
    let say = move |key: &str, values: Kwargs| phrases.fill(key, |name| values.get(name));
    let attack_count = page.attack_rows.len();
    let values = context! {
        say => Value::from_function(say),
        number => Value::from_function(|value: Value| written(&value)),
        language => options.language,
        version => env!("CARGO_PKG_VERSION"),
        title => page.title(),
        is_public => options.public,
        posts => posts.len(),
        reviewed => posts.reviewed,
        attacks => attack_count,
        attack_share => attack_count as f64 / posts.len() as f64,
        corrected => page.aggressive_share().and_then(|share| share.corrected),
        attack_heads => page.aggressive_share().is_none().then(|| page.attack_heads()),
        checked => report.checked.map(|it| context! { posts => it.posts, skipped => it.skipped }),
        has_several_labels => posts.task.width() > 1 && !posts.task.is_classes(),
        shares => Vec::from_iter(report.shares.iter().map(|share| page.share(share))),
        largest_share => report.shares.iter().map(reach).fold(f64::MIN_POSITIVE, f64::max),
        threats => page.threats()?,
        when => page.when()?,
        targets => page.accounts("target", &report.targets),
        authors => page.accounts("author", &report.authors),
        terms => page.terms(),
        copies => page.copies()?,
    };
    Ok(bronca_publish::render(&TEMPLATES, values)?)
}

/// The furthest point that is drawn for a share.
fn reach(share: &Share) -> f64 {
    share.flagged_share.max(share.corrected.map_or(0.0, |corrected| corrected.high))
}

impl Page<'_> {
    /// A file is often named after the account that it came from.
    fn title(&self) -> Option<String> {
        let Report { posts, options, .. } = self.report;
        options.title.clone().or(posts.file_name.clone().filter(|_| !options.public))
    }

    /// If the attacks are the aggressive posts and no others.
    fn aggressive_share(&self) -> Option<&Share> {
        let head = self.report.posts.task.label_meaning(AGGRESSIVE)?;
        (self.report.attacks.heads == [head]).then(|| &self.report.shares[head])
    }

    fn attack_heads(&self) -> String {
        let names = self.report.posts.task.heads();
        let quoted = self.report.attacks.heads.iter().map(|&head| format!("“{}”", names[head]));
        Vec::from_iter(quoted).join(self.phrases.get("or"))
    }

    /// Only the ready models' labels have known meanings. Any other keeps its own name.
    fn share(&self, share: &Share) -> Value {
        let task = &self.report.posts.task;
        let is_known = task.width() == 1 || !task.implications().is_empty();
        let known =
            |kind| self.phrases.find(&format!("{kind}_{}", share.label)).filter(|_| is_known);
        context! {
            name => known("label").unwrap_or(&share.label),
            meaning => known("meaning").filter(|_| task.width() > 1),
            ..Value::from_serialize(share)
        }
    }

    /// The words, then the hashtags.
    fn terms(&self) -> [Value; 2] {
        let Report { posts, attacks, .. } = self.report;
        let calm = Vec::from_iter((0..posts.len()).filter(|&row| !attacks.is_attack[row]));
        let marking = |kind| self.marking(kind, &self.attack_rows, &calm, LISTED_TERMS);
        [TermKind::Word, TermKind::Hashtag].map(marking).map(Value::from_serialize)
    }

    /// For words, copies of a text count once, or one retweeted post would fill the list and be
    /// as good as quoted. For a hashtag, being repeated is the point.
    fn marking(
        &self,
        kind: TermKind,
        inside: &[usize],
        outside: &[usize],
        most: usize,
    ) -> Vec<Term> {
        let Report { posts, attacks, discretion, .. } = self.report;
        let counted = |rows: &[usize]| match kind {
            TermKind::Word => attacks.distinct(rows.iter().copied()),
            TermKind::Hashtag => rows.to_vec(),
        };
        let terms = marking(posts, kind, &counted(inside), &counted(outside)).into_iter();
        terms.filter(|term| discretion.may_show_term(&term.spelling)).take(most).collect()
    }
}
