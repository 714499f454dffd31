use minijinja::{Environment, UndefinedBehavior, Value};

use crate::PublishError;

const SHARED: [(&str, &str); 2] = [
    ("page.html", include_str!("../templates/page.html")),
    ("page.css", include_str!("../templates/page.css")),
];

/// Fills in the first of these templates, which are given by name and source. It should extend
/// `page.html`, which makes a page that holds its styles, runs no script and fetches nothing.
///
/// A template whose name ends in `.html` escapes every value but a chart.
pub fn render(templates: &[(&str, &str)], values: Value) -> Result<String, PublishError> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_trim_blocks(true);
    environment.set_lstrip_blocks(true);
    for (name, source) in SHARED.iter().chain(templates) {
        environment.add_template(name, source)?;
    }
    Ok(environment.get_template(templates[0].0)?.render(values)?)
}
