//! The names that people give to columns.

#[rustfmt::skip]
const TEXT: &[&str] = &[
    "body", "caption", "comentario", "comentarios", "comment", "comments", "content", "contenido",
    "frase", "full_text", "mensaje", "mensajes", "message", "oracion", "post", "posts",
    "publicacion", "rawcontent", "sentence", "text", "textdisplay", "texto", "textoriginal",
    "textos", "texts", "tuit", "tuits", "tweet", "tweets",
];
/// Of an export's twins, the one that is whole and as it was typed.
pub const FULLER_TEXT: [&str; 3] = ["full_text", "rawcontent", "textoriginal"];
/// Beside a comment, this is the text of what was commented on.
pub const LESSER_TEXT: &str = "caption";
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
/// Best first, and without the gaps between words, so that `screenName` is `screen_name`.
#[rustfmt::skip]
const AUTHOR: &[&str] = &[
    "author", "autor", "autora", "screenname", "userscreenname", "username", "userusername",
    "authorusername", "authorname", "authordisplayname", "nombredeusuario", "nombreusuario",
    "usuario", "usuaria", "user", "handle", "sendername", "sender", "remitente", "from", "cuenta",
    "account", "nick", "nickname", "uniqueid", "profilename", "authorid", "userid", "idusuario",
    "idautor", "nombre", "name",
];
#[rustfmt::skip]
const TIME: &[&str] = &[
    "time", "datetime", "fechahora", "fechayhora", "timestamp", "createdat", "createdutc",
    "createdtime", "createtime", "createtimeiso", "created", "publishedat", "published", "postedat",
    "fechadepublicacion", "fechapublicacion", "fechadecreacion", "fechacreacion", "publicado",
    "creado", "date", "fecha", "timestampms", "commentcreatetimestamp", "marcatemporal",
    "marcadetiempo", "ts", "dia", "day",
];

const LIST_MARKS: [char; 2] = [',', '|'];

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
    if is_text(name) {
        return true;
    }
    let name = stem(name);
    let mut words = name.split('_');
    words.clone().count() <= 3
        && words.clone().any(|word| TEXT.contains(&word))
        && words.all(|word| {
            TEXT.contains(&word) || ["de", "del", "original", "raw", "snippet"].contains(&word)
        })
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

pub fn author_rank(name: &str) -> Option<usize> {
    rank_among(AUTHOR, name)
}

pub fn time_rank(name: &str) -> Option<usize> {
    rank_among(TIME, name)
}

fn rank_among(usual: &[&str], name: &str) -> Option<usize> {
    let name = fold(name).replace('_', "");
    usual.iter().position(|usual| *usual == name)
}

/// Whether the user's spelling names this column.
pub fn same(name: &str, typed: &str) -> bool {
    // Folding alone would take the list `A,B` for a column `A_B`.
    let is_list = typed.contains(LIST_MARKS) && !name.contains(LIST_MARKS);
    name == typed || (!is_list && !fold(typed).is_empty() && fold(name) == fold(typed))
}

/// All that the user typed, which may be one name, and then each name that it lists.
pub fn alternatives(typed: &str) -> impl Iterator<Item = &str> {
    let listed = typed.split(LIST_MARKS).map(str::trim).filter(|name| !name.is_empty());
    [typed].into_iter().chain(listed)
}

pub fn is_among(name: &str, typed: &str) -> bool {
    alternatives(typed).any(|typed| same(name, typed))
}

/// Whether a column is a model's verdict, as the probabilities beside it show.
pub fn is_verdict(name: &str, names: &[impl AsRef<str>]) -> bool {
    let mut suffixes = names.iter().filter_map(|other| other.as_ref().strip_prefix("probability"));
    suffixes.any(|suffix| match suffix.strip_prefix('_') {
        Some(head) => name == head || name == "class",
        None => suffix.is_empty() && name == bronca_task::AGGRESSIVE,
    })
}

/// Whether these are the columns of a table that we scored.
pub fn are_scores(names: &[impl AsRef<str>]) -> bool {
    let mut each = names.iter().map(AsRef::as_ref);
    let has_probability = each.clone().any(|name| name.starts_with("probability"));
    has_probability
        && each.clone().any(|name| name == "text")
        && each.any(|name| is_verdict(name, names))
}
