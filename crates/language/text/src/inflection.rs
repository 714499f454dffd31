//! Spells out the regular forms of a lemma, so that a model needs only a list to match them.

const GENDER_AND_NUMBER: [&str; 4] = ["o", "a", "os", "as"];
const DIMINUTIVE_AND_AUGMENTATIVE: [&str; 5] = ["it", "ill", "ot", "az", "isim"];
const FIRST_CONJUGATION: &str = "o as a amos an e es emos en aste aron aba abas aban are ara aras \
    aran aria ando ado ada ados adas";
const OTHER_CONJUGATIONS: &str = "o es e emos imos en a as amos an i iste io ieron ia ias ian \
    iendo ido ida idos idas";
const CLITICS: [&str; 8] = ["me", "te", "se", "nos", "lo", "la", "le", "los"];

/// The forms of an unaccented lemma, told apart by its ending. Some are not in use, at no harm.
pub(crate) fn inflect(lemma: &str) -> Vec<String> {
    let infinitive = lemma.strip_suffix("se").filter(|verb| verb.ends_with('r')).unwrap_or(lemma);
    let stem = |ending| infinitive.strip_suffix(ending).filter(|stem| stem.len() > 2);
    if let Some(stem) = stem("ar") {
        conjugate(infinitive, stem, FIRST_CONJUGATION, ["a", "en", "ando"])
    } else if let Some(stem) = stem("er").or_else(|| stem("ir")) {
        conjugate(infinitive, stem, OTHER_CONJUGATIONS, ["e", "an", "iendo"])
    } else {
        decline(lemma)
    }
}

pub(crate) fn is_infinitive(lemma: &str) -> bool {
    ["ar", "er", "ir"].iter().any(|ending| lemma.ends_with(ending))
}

/// `hosts` are the endings that take a clitic, beside the infinitive: commands and the gerund.
fn conjugate(infinitive: &str, stem: &str, endings: &str, hosts: [&str; 3]) -> Vec<String> {
    let mut forms: Vec<_> = endings.split(' ').map(|ending| join(stem, ending)).collect();
    forms.push(infinitive.to_owned());
    for host in hosts.iter().map(|ending| join(stem, ending)).chain([infinitive.to_owned()]) {
        forms.extend(CLITICS.map(|clitic| format!("{host}{clitic}")));
    }
    forms
}

fn decline(lemma: &str) -> Vec<String> {
    let (stem, plain, derived): (&str, &[&str], &[&str]) = match lemma.as_bytes() {
        [.., b'o'] => (&lemma[..lemma.len() - 1], &GENDER_AND_NUMBER, &GENDER_AND_NUMBER),
        // The masculine of a word in -a is often another word: `rata`, `rato`.
        [.., b'a'] => (&lemma[..lemma.len() - 1], &["as"], &["a", "as"]),
        [.., b'e' | b'i' | b'u'] => return vec![format!("{lemma}s")],
        [.., b's'] => return Vec::new(),
        [.., b'o', b'n' | b'r'] => (lemma, &["es", "a", "as"], &GENDER_AND_NUMBER),
        _ => (lemma, &["es"], &[]),
    };
    let mut forms: Vec<_> = plain.iter().map(|ending| join(stem, ending)).collect();
    let link = if stem == lemma { &["cit"][..] } else { &[] };
    for suffix in DIMINUTIVE_AND_AUGMENTATIVE.iter().chain(link) {
        forms.extend(derived.iter().map(|ending| join(stem, suffix) + ending));
    }
    forms
}

/// Keeps the sound of a stem's last consonant before e and i: `naco`, `naquito`.
fn join(stem: &str, ending: &str) -> String {
    let respelled = [("c", "qu"), ("g", "gu"), ("z", "c")].iter().find_map(|(hard, soft)| {
        let start = stem.strip_suffix(hard).filter(|_| ending.starts_with(['e', 'i']))?;
        Some(format!("{start}{soft}{ending}"))
    });
    respelled.unwrap_or_else(|| format!("{stem}{ending}"))
}
