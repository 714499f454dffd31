//! An encoder's sizes, under the names of its config.json.

use bronca_compute::{Heads, TransformerShape};
use bronca_task::Task;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Architecture {
    pub vocab_size: usize,
    pub hidden_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    intermediate_size: usize,
    /// Only those that a text can use.
    pub max_position_embeddings: usize,
    #[serde(default = "bert_epsilon")]
    layer_norm_eps: f32,
}

fn bert_epsilon() -> f32 {
    1e-12
}

/// The rest of config.json that changes what the encoder computes.
#[derive(Deserialize)]
struct Variant {
    model_type: Option<String>,
    hidden_act: Option<String>,
    position_embedding_type: Option<String>,
    pad_token_id: Option<u16>,
}

impl Architecture {
    /// Also gives the row of the position table that a text's first token reads.
    pub fn from_config(json: &[u8]) -> Result<(Self, usize), String> {
        let variant: Variant = serde_json::from_slice(json).map_err(|error| error.to_string())?;
        let first_position = match variant.model_type.as_deref().unwrap_or("bert") {
            "bert" => 0,
            "roberta" | "xlm-roberta" => usize::from(variant.pad_token_id.unwrap_or(1)) + 1,
            other => return Err(format!("its model_type is `{other}`")),
        };
        for (key, found, wanted) in [
            ("hidden_act", variant.hidden_act, "gelu"),
            ("position_embedding_type", variant.position_embedding_type, "absolute"),
        ] {
            if let Some(found) = found.filter(|found| found != wanted) {
                return Err(format!("its {key} is `{found}`, not `{wanted}`"));
            }
        }
        let mut sizes: Self = serde_json::from_slice(json).map_err(|error| error.to_string())?;
        let usable = sizes.max_position_embeddings.saturating_sub(first_position);
        sizes.max_position_embeddings = usable.min(TransformerShape::MOST_POSITIONS);
        sizes.check()?;
        Ok((sizes, first_position))
    }

    pub fn check(&self) -> Result<(), String> {
        let positions = 4..=TransformerShape::MOST_POSITIONS;
        for (key, value, range) in [
            ("vocab_size", self.vocab_size, 1..=2_000_000),
            ("hidden_size", self.hidden_size, 1..=4096),
            ("num_hidden_layers", self.num_hidden_layers, 1..=48),
            ("num_attention_heads", self.num_attention_heads, 1..=64),
            ("intermediate_size", self.intermediate_size, 1..=16_384),
            ("max_position_embeddings", self.max_position_embeddings, positions),
        ] {
            if !range.contains(&value) {
                let (least, most) = range.into_inner();
                return Err(format!("its {key} is {value}, outside {least} to {most}"));
            }
        }
        let grain = TransformerShape::GRAIN;
        if !self.hidden_size.is_multiple_of(grain * self.num_attention_heads)
            || !self.intermediate_size.is_multiple_of(grain)
        {
            return Err(format!(
                "an attention head's size and intermediate_size must be multiples of {grain}"
            ));
        }
        if !(1e-30..1.0).contains(&self.layer_norm_eps) {
            return Err(format!("its layer_norm_eps is {}", self.layer_norm_eps));
        }
        Ok(())
    }

    pub fn lowest_layers(self, count: usize) -> Self {
        Self { num_hidden_layers: self.num_hidden_layers.min(count), ..self }
    }

    /// Whether it is `whole`, or its lowest layers.
    pub fn is_part_of(self, whole: Self) -> bool {
        self == whole.lowest_layers(self.num_hidden_layers)
    }

    pub fn shape(&self, task: &Task) -> TransformerShape {
        TransformerShape {
            layers: self.num_hidden_layers,
            hidden: self.hidden_size,
            attention_heads: self.num_attention_heads,
            intermediate: self.intermediate_size,
            positions: self.max_position_embeddings,
            epsilon: self.layer_norm_eps,
            heads: Heads::of(task),
        }
    }
}
