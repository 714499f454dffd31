//! What the served model answers: for the page, and in OpenAPI's form.

use axum::Json;
use bronca_task::{AGGRESSIVE, Labels, ScoreColumn, Task};
use serde_json::{Value, json};

use crate::api::{EXPLAINED_BYTES, SPANS};
use crate::review::FILE_BYTES;
use crate::service::Shared;

pub async fn model(service: Shared) -> Json<Value> {
    let (task, thresholds) = (service.model.task(), service.model.thresholds());
    let labels = Labels::column_names(task);
    let head = |head: usize| {
        json!({
            "name": task.heads()[head],
            "threshold": (!task.is_classes()).then_some(thresholds[head]),
            "probability_field": task.column("probability", head),
            "spans_field": task.column(SPANS, head),
            "label_field": labels[if task.is_classes() { 0 } else { head }],
        })
    };
    Json(json!({
        "name": service.source.name(),
        "generation": service.generation,
        "threshold": task.label_meaning(AGGRESSIVE).map(|head| thresholds[head]),
        "classes": task.is_classes(),
        "heads": Vec::from_iter((0..task.width()).map(head)),
        "implications": task.implications(),
        "caveat": service.model.caveat(),
        "limits": {
            "body_bytes": service.limits.max_body,
            "batch_posts": service.limits.max_batch,
            "explained_bytes": EXPLAINED_BYTES,
            "file_bytes": FILE_BYTES,
        },
    }))
}

pub async fn openapi(service: Shared) -> Json<Value> {
    let mut document: Value =
        serde_json::from_str(include_str!("openapi.json")).expect("the document is JSON");
    add_columns(&mut document["components"]["schemas"], service.model.task());
    Json(document)
}

fn add_columns(schemas: &mut Value, task: &Task) {
    let list = |items: &Value| json!({"type": "array", "items": items});
    for (name, column) in task.score_columns() {
        let cell = match column {
            ScoreColumn::Probability(_) => json!({"$ref": "#/components/schemas/Probability"}),
            ScoreColumn::Verdict(_) => json!({"type": "boolean"}),
            ScoreColumn::Class => json!({"enum": task.heads()}),
        };
        require(&mut schemas["ScoredFile"], &name, list(&cell));
        require(&mut schemas["Verdict"], &name, cell);
    }
    for name in Labels::column_names(task) {
        let kind = if task.is_classes() { "string" } else { "boolean" };
        require(&mut schemas["ScoredFile"], &name, list(&json!({"type": [kind, "null"]})));
    }
    for head in 0..task.width() {
        schemas["Verdict"]["properties"][task.column(SPANS, head)] =
            json!({"$ref": "#/components/schemas/Spans"});
    }
}

fn require(object: &mut Value, name: &str, schema: Value) {
    object["required"].as_array_mut().expect("the document lists them").push(name.into());
    object["properties"][name] = schema;
}
