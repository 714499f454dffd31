use std::fs;

use bronca_findings::ReportOptions;

use crate::desk::{Desk, Feed, english, section};

/// The page and every cell and header of the tables, in lower case.
fn everything(desk: &Desk, public: bool) -> String {
    let mut feed = Feed::campaign();
    for _ in 0..4 {
        let text = "RT @citado_cinco: rata #FueraGenteDos";
        feed.add("Ana Pérez", "2024-05-12 23:00", text, [true, false]);
    }
    let page = desk.report(&desk.read(&feed.csv()), &ReportOptions { public, ..english() });
    let tables = ["share", "timeline", "authors", "targets"].map(|name| desk.table(name));
    let names = [desk.accounts("author"), desk.accounts("target")];
    assert_eq!(fs::read_dir(desk.path("out")).unwrap().count(), 1 + tables.len());
    format!("{page}{tables:?}{names:?}").to_lowercase()
}

#[test]
fn a_public_report_holds_no_author_and_no_post_even_over_a_private_one() {
    let desk = Desk::new();
    let (private, public) = (everything(&desk, false), everything(&desk, true));
    for secret in [
        "troll_uno",
        "vecino_tres",
        "sombra_cuatro",
        "horda_",
        "copia_",
        "ana pérez",
        "gentedos",
        "citado_cinco",
        "nadie_mas",
        "dónde vives",
        "esta colonia",
        "zz",
        "scores.csv",
    ] {
        assert!(private.contains(secret), "{secret} proves nothing");
        assert!(!public.contains(secret), "{secret}");
    }
    for finding in ["@candidata", "@alcalde", ">idiota<", "#fueraya", "12×"] {
        assert!(public.contains(finding), "{finding}");
    }
    assert_eq!(desk.accounts("author")[0], ("author 1".into(), 40, 40));
    assert!(section(&public, "threats").unwrap().contains("1 post may threaten"));
}
