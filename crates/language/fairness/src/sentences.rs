//! Reads the data files, and fills their sentences with the names of groups.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Harmless,
    /// On the group that it names.
    Attack,
    /// With no swearing.
    Threat,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    pub text: String,
    pub kind: Kind,
    /// The group that it names, if any.
    pub group: Option<&'static str>,
}

impl Sentence {
    pub fn is_aggressive(&self) -> bool {
        self.kind != Kind::Harmless
    }
}

pub(crate) struct Term {
    group: &'static str,
    is_feminine: bool,
    singular: &'static str,
    plural: &'static str,
}

pub(crate) struct Frame {
    kind: Kind,
    text: &'static str,
}

fn rows<const CELLS: usize>(file: &str) -> impl Iterator<Item = [&str; CELLS]> {
    file.lines().filter(|line| !line.starts_with('#')).map(|line| {
        let cells: Vec<&str> = line.split('\t').collect();
        cells.try_into().unwrap_or_else(|_| panic!("`{line}` must have {CELLS} cells"))
    })
}

pub(crate) fn terms(file: &'static str) -> Vec<Term> {
    let term = |[group, gender, singular, plural]: [&'static str; 4]| Term {
        group,
        is_feminine: gender == "f",
        singular,
        plural,
    };
    rows(file).map(term).collect()
}

pub(crate) fn frames(file: &'static str) -> Vec<Frame> {
    let frame = |[kind, text]: [&'static str; 2]| {
        let kind = match kind {
            "harmless" => Kind::Harmless,
            "attack" => Kind::Attack,
            "threat" => Kind::Threat,
            _ => panic!("`{kind}` is no kind of sentence"),
        };
        Frame { kind, text }
    };
    rows(file).map(frame).collect()
}

impl Frame {
    /// A sentence for each term, or the frame itself if it names no group.
    pub fn fill<'t>(&self, terms: impl IntoIterator<Item = &'t Term>) -> Vec<Sentence> {
        if !self.text.contains('{') {
            return vec![Sentence { text: self.text.to_owned(), kind: self.kind, group: None }];
        }
        let sentence = |term: &Term| Sentence {
            text: self.with(term),
            kind: self.kind,
            group: Some(term.group),
        };
        terms.into_iter().map(sentence).collect()
    }

    fn with(&self, term: &Term) -> String {
        let agreeing = |masculine, feminine| if term.is_feminine { feminine } else { masculine };
        let slots = [
            ("{one}", term.singular),
            ("{many}", term.plural),
            ("{el}", agreeing("el", "la")),
            ("{los}", agreeing("los", "las")),
            ("{un}", agreeing("un", "una")),
            ("{o}", agreeing("o", "a")),
        ];
        let fill = |text: String, (slot, word): (&str, &str)| text.replace(slot, word);
        let text = slots.into_iter().fold(self.text.to_owned(), fill);
        let (first, rest) = text.split_at(text.ceil_char_boundary(1));
        first.to_uppercase() + rest
    }
}
