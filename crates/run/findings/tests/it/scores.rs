use bronca_findings::{Report, ReportOptions, ScoresOptions};
use bronca_task::Task;

use crate::desk::{Desk, READY, english, section};

fn flagged(csv: &str) -> Vec<(String, usize)> {
    let posts = Desk::new().read(csv);
    let report = Report::new(&posts, None, &english()).unwrap();
    report.shares().iter().map(|share| (share.label.clone(), share.flagged)).collect()
}

#[test]
fn the_task_is_that_of_the_model_that_scored_last() {
    let no = "0.1,false";
    let hate_too = Task::labels(["aggressive", "hate"]).unwrap();
    for (columns, cells, task) in [
        (READY, [no; 5].join(","), Task::ready()),
        ("probability,aggressive,probability_rain", format!("{no},0.5"), Task::default()),
        (
            "probability,aggressive,input_probability,input_aggressive,probability_hate,hate",
            [no; 3].join(","),
            Task::default(),
        ),
        ("probability,aggressive,probability_hate,hate", [no; 2].join(","), hate_too),
        (
            "probability_A,A,probability_B,B,probability,aggressive,class",
            [no; 3].join(",") + ",x",
            Task::labels(["A", "B"]).unwrap(),
        ),
        (
            "class,probability_x,probability_y",
            "x,0.9,0.1".into(),
            Task::classes(["x", "y"]).unwrap(),
        ),
    ] {
        let posts = Desk::new().read(&format!("id,text,{columns}\n1,hola,{cells}\n"));
        assert_eq!(*posts.task(), task, "{columns}");
    }
}

#[test]
fn scores_that_a_spanish_spreadsheet_saved_read_the_same() {
    let csv = "id;text;probability;aggressive\n1;hola;1,5E-05;FALSO\n2;vete;0,93;VERDADERO\n";
    assert_eq!(flagged(csv), [("aggressive".into(), 1)]);
}

#[test]
fn a_file_without_scores_or_with_a_bad_one_is_refused() {
    for (csv, expected) in [
        ("id,text,label\n1,hola,0\n", "bronca score"),
        ("id,text,probability,aggressive\n", "no posts"),
        (
            "id,text,probability,aggressive\n1,a,0.1,false\n2,b,93,true\n",
            "post 2 has \"93\" in `probability`",
        ),
        ("id,text,probability,aggressive\n1,a,0.1,\n", "true or false"),
        ("id,text,class,probability_x,probability_y\n1,a,z,0.5,0.5\n", "one of the classes"),
    ] {
        let error = Desk::new().read_with(csv, &ScoresOptions::default()).err().unwrap();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn a_reviewers_label_replaces_the_verdict_but_a_corpuss_does_not() {
    let rows = "1,a,0.9,true,0,person\n2,b,0.9,true,0,model\n3,c,0.9,true,,\n";
    let count =
        |source| flagged(&format!("id,text,probability,aggressive,label,{source}\n{rows}"))[0].1;
    assert_eq!((count("source"), count("origin")), (2, 3));
}

#[test]
fn among_classes_the_calm_one_is_known_by_its_name_or_else_by_its_size() {
    let desk = Desk::new();
    let attacks = |calm: &str, named: &[&str]| {
        let mut csv = format!(
            "id,text,class,probability_{calm},probability_burla,probability_amenaza,author\n"
        );
        for (class, rows) in [(calm, 2), ("burla", 4), ("amenaza", 1)] {
            csv += &format!("1,soy {class},{class},0.3,0.3,0.4,ana\n").repeat(rows);
        }
        let attack = named.iter().map(|&name| name.into()).collect();
        let page = desk.report(&desk.read(&csv), &ReportOptions { attack, ..english() });
        assert!(page.contains("an attack is a post marked as"));
        assert!(section(&page, "threats").unwrap().contains("soy amenaza"));
        desk.accounts("author")[0].1
    };
    assert_eq!(
        [attacks("no ofensivo", &[]), attacks("paz", &[]), attacks("paz", &["burla"])],
        [5, 3, 4]
    );
}
