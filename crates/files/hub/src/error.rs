use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum HubError {
    #[error(
        "`{0}` is neither a folder nor a Hugging Face name such as FacebookAI/xlm-roberta-base: \
         correct train-encoder.model"
    )]
    Name(String),
    #[error("there is no home folder to keep downloads in: set HF_HOME")]
    NoHome,
    #[error(
        "{0} is not in the cache, and HF_HUB_OFFLINE is set: unset it, or copy the \
         cache (HF_HOME) from a machine that has it"
    )]
    Offline(String),
    #[error(
        "cannot fetch {url} ({reason}): check the network, HTTPS_PROXY and HF_ENDPOINT and run \
         again, or copy the cache (HF_HOME) from a machine that has the encoder"
    )]
    Transfer { url: String, reason: String },
    #[error(
        "there is no folder {name}, and the hub answers {status} for that name: check its \
         spelling, and run `hf auth login` or set HF_TOKEN if the model is private or gated"
    )]
    Refused { name: String, status: u16 },
    #[error(
        "{name} has no {file}. Convert it once with Python's transformers, then set \
         train-encoder.model to the folder `encoder`:\n  python -c \"import transformers as t; \
         [c.from_pretrained('{name}').save_pretrained('encoder') for c in (t.AutoModel, \
         t.AutoTokenizer)]\""
    )]
    Lacks { name: String, file: &'static str },
    #[error("cannot write {path}: make room, or set HF_HOME to another folder")]
    Write { path: PathBuf, source: std::io::Error },
    #[error(transparent)]
    Observer(bronca_task::Failure),
}

impl HubError {
    pub(crate) fn transfer(url: &str, reason: impl ToString) -> Self {
        Self::Transfer { url: url.to_owned(), reason: reason.to_string() }
    }
}
