use bronca_report::{Evaluation, Input, Row, Run, System};

/// A system that is wrong on its first `mistakes` rows, the earliest most confidently.
pub fn system(name: &str, rows: &[Row], mistakes: usize) -> System {
    let decisions: Vec<bool> =
        rows.iter().enumerate().map(|(at, row)| row.label != (at < mistakes)).collect();
    let probability = |(at, &decision): (usize, &bool)| {
        let doubt = at as f64 / (2 * rows.len()) as f64;
        if decision { 1.0 - doubt } else { doubt }
    };
    System {
        name: name.into(),
        recipe: format!("# the recipe of {name}"),
        probabilities: decisions.iter().enumerate().map(probability).collect(),
        decisions,
        ..System::default()
    }
}

/// 100 rows, every fourth aggressive. `unam-2019` gets 40 wrong, and `strong` 4.
pub fn evaluation() -> Evaluation {
    let row = |at: u32| Row {
        id: format!("id-{at}"),
        text: format!("mensaje {at}."),
        label: at.is_multiple_of(4),
        group: at,
        fold: Some(at % 5),
    };
    let rows: Vec<Row> = (0..100).map(row).collect();
    let run = Run {
        seed: 8_675,
        split: "5-fold cross-validation".into(),
        inputs: vec![Input { name: "posts.csv".into(), hash: "c0ffee".into() }],
        version: "9.8.7".into(),
        is_sample: false,
    };
    Evaluation {
        systems: vec![system("unam-2019", &rows, 40), system("strong", &rows, 4)],
        rows,
        run,
    }
}
