//! Texts to rows of the word table, by the encoder's own tokenizer.json.

use bronca_table::{Stored, Table, TableError};
use rayon::prelude::*;
use tokenizers::{EncodeOptions, TruncationParams};

use crate::EncoderError;

/// Far more than a real token takes. Reading no further bounds the work on a huge text.
const BYTES_A_TOKEN: usize = 32;

pub struct Tokenizer {
    json: String,
    library: tokenizers::Tokenizer,
}

/// What the encoder can read of a text.
#[derive(Clone, Copy)]
pub struct Limits {
    pub tokens: usize,
    pub vocabulary: usize,
}

impl Tokenizer {
    pub fn new(json: String) -> Result<Self, String> {
        let library = tokenizers::from_str(&json).map_err(|error| error.to_string())?;
        Ok(Self { json, library })
    }

    /// Each text gets one token at least, and none past the vocabulary.
    pub fn encode(&self, texts: &[&str], limits: Limits) -> Result<Vec<Vec<u32>>, EncoderError> {
        let truncation = TruncationParams::new(limits.tokens);
        // A post that spells `</s>` or `[SEP]` is text, and no marker.
        let options = EncodeOptions::default().with_encode_special_tokens(true);
        let options = options.without_padding().with_truncation(truncation);
        let encoded = texts.par_iter().map(|text| self.encode_one(text, &options, limits));
        let encoded = encoded.collect::<Vec<_>>().into_iter().enumerate();
        encoded
            .map(|(text, words)| words.map_err(|reason| EncoderError::Tokenizer { text, reason }))
            .collect()
    }

    fn encode_one(
        &self,
        text: &str,
        options: &EncodeOptions,
        limits: Limits,
    ) -> Result<Vec<u32>, String> {
        let text = &text[..text.floor_char_boundary(limits.tokens * BYTES_A_TOKEN)];
        let mut tokens = Vec::new();
        self.library.encode_into(text, options, &mut tokens).map_err(|error| error.to_string())?;
        let words: Vec<u32> = tokens.into_iter().take(limits.tokens).map(u32::from).collect();
        match words.iter().max() {
            None => Err("it adds no start token".to_owned()),
            Some(&word) if word as usize >= limits.vocabulary => {
                Err(format!("token {word} is past the encoder's {} words", limits.vocabulary))
            }
            Some(_) => Ok(words),
        }
    }
}

/// One cell that holds tokenizer.json.
impl Stored for Tokenizer {
    const KIND: &'static str = "tokenizer";

    fn to_table(&self) -> Table {
        Table::new().with_texts("json", [self.json.as_str()])
    }

    fn from_table(table: &Table) -> Result<Self, TableError> {
        Self::new(table.column("json")?.pop().unwrap_or_default()).map_err(TableError::Invalid)
    }
}
