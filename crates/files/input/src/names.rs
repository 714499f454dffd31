//! The names that people give to columns.

/// The columns with which a table of scores begins.
pub const SCORE_COLUMNS: [&str; 4] = ["id", "text", "probability", "aggressive"];

#[rustfmt::skip]
const TEXT: &[&str] = &[
    "body", "comentario", "comentarios", "comment", "comments", "content", "contenido", "frase",
    "full_text", "mensaje", "mensajes", "message", "oracion", "post", "posts", "publicacion",
    "rawcontent", "sentence", "text", "texto", "textos", "texts", "tuit", "tuits", "tweet", "tweets",
];
#[rustfmt::skip]
const LABEL: &[&str] = &[
    "aggressive", "aggressiveness", "agresividad", "agresivo", "categoria", "category", "clase",
    "class", "es_agresivo", "etiqueta", "etiquetas", "is_aggressive", "klass", "label", "labels",
    "target",
];
/// Best first. Unlike two texts or two labels, two ids cannot change a score.
#[rustfmt::skip]
const ID: &[&str] = &[
    "id_str", "id", "tweet_id", "tweetid", "id_tweet", "tuit_id", "id_tuit", "status_id",
    "comment_id", "id_comentario", "post_id", "message_id", "id_mensaje", "identificador",
];

/// Lower case, without accents, and with `_` between words: `Categoría ` is `categoria`.
pub fn fold(name: &str) -> String {
    let lower = name.to_lowercase();
    let plain = lower.chars().filter_map(|character| match character {
        'á' => Some('a'),
        'é' => Some('e'),
        'í' => Some('i'),
        'ó' => Some('o'),
        'ú' | 'ü' => Some('u'),
        '\u{300}'..='\u{36f}' => None,
        other => Some(other),
    });
    let plain: String = plain.collect();
    let words = plain.split(|character: char| !character.is_alphanumeric());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// Folded, and without the number that tells a repeated name apart: `text_2`, pandas's `text.1`.
fn stem(name: &str) -> String {
    let mut name = fold(name);
    if let Some(gap) = name.rfind('_').filter(|gap| name[gap + 1..].parse::<u16>().is_ok()) {
        name.truncate(gap);
    }
    name
}

pub fn is_text(name: &str) -> bool {
    TEXT.contains(&stem(name).as_str())
}

/// Whether a longer name, such as `Texto del tuit` or `comment_text`, may be that of the posts.
pub fn mentions_text(name: &str) -> bool {
    let name = stem(name);
    let mut words = name.split('_');
    words.clone().count() <= 3
        && words.clone().any(|word| TEXT.contains(&word))
        && words
            .all(|word| TEXT.contains(&word) || ["de", "del", "original", "raw"].contains(&word))
}

pub fn is_label(name: &str) -> bool {
    LABEL.contains(&stem(name).as_str())
}

pub fn is_label_or_id(name: &str) -> bool {
    is_label(name) || id_rank(name).is_some()
}

/// Lower is better.
pub fn id_rank(name: &str) -> Option<usize> {
    let name = fold(name);
    ID.iter().position(|id| *id == name)
}

/// Whether a column or key can be that of the posts, going by its name alone.
pub fn may_be_text(name: &str, chosen: Option<&str>) -> bool {
    match chosen {
        Some(chosen) => same(name, chosen),
        // Else the unsplit line `texto,1` would pass for a name.
        None => !name.contains([',', ';', '|', '\t']) && mentions_text(name),
    }
}

/// Whether the user's spelling names this column.
pub fn same(name: &str, typed: &str) -> bool {
    name == typed || (!fold(typed).is_empty() && fold(name) == fold(typed))
}

/// Whether these are the columns of a table that we scored.
pub fn are_scores(names: &[impl AsRef<str>]) -> bool {
    let present = |wanted: &&str| names.iter().any(|name| name.as_ref() == *wanted);
    SCORE_COLUMNS[1..].iter().all(present)
}
