mod keywords;
mod passages;
mod shortcut;
mod stored;

const CALM: &str = "Ayer fuimos al mercado con mi tía y compramos fruta para toda la semana.";

/// `middle`, with this many calm sentences on each side.
fn among_calm(middle: &str, side: usize, separator: &str) -> String {
    let calm = vec![CALM; side];
    [&calm[..], &[middle], &calm[..]].concat().join(separator)
}

fn probabilities(model: &bronca_model::Model, text: &str) -> Vec<f64> {
    model.score(&[text]).unwrap().probabilities.row(0).to_vec()
}

fn verdicts(model: &bronca_model::Model, text: &str) -> Vec<bool> {
    model.score(&[text]).unwrap().verdicts.row(0).to_vec()
}
