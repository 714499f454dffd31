#[derive(Debug, thiserror::Error)]
pub enum FeatureError {
    #[error("featurize.families is empty; name at least one, such as \"words:1-2\"")]
    NoFamily,
    #[error("featurize.families has \"{entry}\", which names no family; choose from {known}")]
    UnknownFamily { entry: String, known: String },
    #[error(
        "featurize.families has \"{entry}\"; write \"{name}:2\" or \"{name}:2-3\", \
         with sizes from {least} to {most}"
    )]
    Sizes { entry: String, name: &'static str, least: usize, most: usize },
    #[error("the family \"{0}\" reads the tokens' roles; set normalize.tag_roles = true")]
    NoRoles(&'static str),
    #[error("featurize.{key} is {value}; it must be {expected}")]
    OutOfRange { key: &'static str, value: f64, expected: &'static str },
    #[error("there are {posts} posts but {labels} labels; give one label a post")]
    LabelCount { posts: usize, labels: usize },
    #[error(
        "no term is left of the {found} in the {posts} training posts; add posts or families, \
         or relax featurize.drop_rare, drop_common and max_terms"
    )]
    NoTerms { found: usize, posts: usize },
}
