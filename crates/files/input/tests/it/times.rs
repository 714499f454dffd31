//! Times as people's files hold them.

use bronca_input::{DateOrder, LabelNeed, Note, PostColumn, PostReader, TimeColumn, Times};

use crate::support::*;

fn times(cells: &[&str]) -> (Vec<String>, Times) {
    let mut column = TimeColumn::new(None);
    column.extend(cells.iter().copied());
    let times = column.finish();
    let shown = times.moments.iter().map(|it| it.map_or(String::new(), |it| it.to_string()));
    (shown.collect(), times)
}

#[test]
fn every_spelling_of_one_moment() {
    let instants = [
        "2025-02-13T21:06:00Z",
        "2025-02-13 15:06:00.250-06:00",
        "Thu Feb 13 21:06:00 +0000 2025",
        "Thu, 13 Feb 2025 21:06:00 GMT",
        "Thu Feb 13 2025 15:06:00 GMT-0600 (hora estándar central)",
        "Feb 13, 2025 · 9:06 PM UTC",
        "1739480760",
        "1739480760000",
        "1739480760.5",
    ];
    let readings = [
        "2025-02-13 21:06",
        "13/02/2025 09:06:00 p. m.",
        "2/13/25 9:06 PM",
        "13.02.2025 - 21:06",
        "jueves, 13 de febrero de 2025, 21:06 h",
        "13-feb-25 21:06",
        "45701,879166667",
    ];
    for cell in instants.iter().chain(&readings) {
        let (shown, times) = times(&[cell]);
        assert_eq!(shown, ["2025-02-13 21:06:00"], "{cell}");
        assert_eq!((times.zoned[0], times.notes.len()), (instants.contains(cell), 0), "{cell}");
    }
}

#[test]
fn the_column_settles_day_and_month_or_says_that_it_cannot() {
    assert_eq!(times(&["1/2/25", "1/13/25"]).0[0], "2025-01-02 00:00:00");
    let (shown, doubtful) = times(&["1/2/25"]);
    assert_eq!(shown, ["2025-02-01 00:00:00"]);
    let note = Note::DayOrMonth { example: "1/2/25".into(), read_as: DateOrder::Dmy };
    assert_eq!(doubtful.notes, [note]);
}

#[test]
fn what_is_no_time_is_counted() {
    let (shown, times) = times(&["ayer", "", "NA", "21:06", "12", "31/2/25", "2025-02-13 25:00"]);
    assert_eq!(shown, [""; 7]);
    assert_eq!(times.notes, [Note::UnreadTimes { count: 5, example: "ayer".into() }]);
}

#[test]
fn the_columns_are_found_by_name_and_by_content() {
    let table = b"time,Fecha,Nombre de usuario,text\n21:06,13/2/25,beto,vete\n";
    let open = |flags| PostReader::from_bytes("a.csv", table, &options(flags), LabelNeed::Ignored);
    let reader = open(&[]).unwrap();
    assert_eq!([reader.time(), reader.author()], [1, 2].map(|at| Some(PostColumn::Other(at))));
    assert!(open(&["--author-column", "quién"]).is_err());
}
