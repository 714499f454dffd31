//! Columns are found by name, and doubt is an error that lists the choices.

use bronca_input::LabelNeed;

use crate::support::*;

#[test]
fn usual_names_in_any_case() {
    let texts =
        ["full_text", "TEXTO", "Tweet", "tuit", "Comentario", "comment", " Texto del tuit "];
    let labels = ["label", "Etiqueta", "CLASE", "category", "klass", "Categoría", "agresivo"];
    for (text, label) in texts.into_iter().zip(labels) {
        let read = read("posts.csv", format!("autor,{label},{text},Tweet ID\nana,1,vete,007\n"));
        assert_eq!(read.rows(), [row("007", "vete", true)]);
        assert_eq!(read.other("autor"), ["ana"]);
        for picked in [text.trim(), label, "Tweet ID"] {
            assert!(read.description.contains(&format!("{picked:?}")), "{}", read.description);
        }
    }
}

#[test]
fn doubt_lists_the_candidates_with_a_sample_and_the_flag() {
    let two_texts = "tweet,comentario\nvete ya,revisado por Ana\n";
    let listed = ["--text-column", "tweet, such as \"vete ya\"", "comentario, such as"];
    assert_refused("posts.csv", two_texts, &[], &listed);
    assert_eq!(read_with("posts.csv", two_texts, &["--text-column", "Tweet"]).texts(), ["vete ya"]);
    assert_refused("posts.csv", "dicho,nota\nvete,1\n", &[], &["--text-column", "dicho, such as"]);
    assert_refused(
        "posts.csv",
        clean_csv(),
        &["--id-column", "folio"],
        &["\"folio\"", "--id-column"],
    );
    assert_refused("posts.csv", "text,label,clase\nvete,1,0\n", &[], &["--label-column", "clase"]);
}

#[test]
fn values_settle_what_names_do_not() {
    let read = read("posts.csv", "comments,text,category,label\n12,vete,política,1\n");
    assert_eq!(read.rows(), [row("1", "vete", true)]);
}

#[test]
fn numbers_and_dates_are_never_the_post() {
    for figure in ["3", "1.2K", "13/02/2025", "13 de febrero de 2025"] {
        let table = |name| format!("id,{name},comments\n1,eres un idiota,{figure}\n");
        assert_eq!(read("a.csv", table("caption")).texts(), ["eres un idiota"]);
        assert_refused("a.csv", table("dicho"), &[], &["numbers or dates", "dicho, such as"]);
        let asked = read_with("a.csv", table("dicho"), &["--text-column", "comments"]);
        assert_eq!(asked.texts(), [figure]);
    }
}

#[test]
fn our_own_verdict_is_never_taken_for_a_label() {
    let scores = "id,text,probability,aggressive,tweet\n1,vete,0.9,true,otro\n";
    assert_eq!(read("scores.csv", scores).labels(), [None]);
    assert_says(try_read("scores.csv", scores, &[], LabelNeed::Required), &["--label-column"]);
    let asked = read_with("scores.csv", scores, &["--label-column", "aggressive"]);
    assert_eq!(asked.rows(), [row("1", "vete", true)]);
}

#[test]
fn repeated_and_missing_names_lose_no_column() {
    let read = read("posts.csv", "text,nota,nota,\nvete,a,b,c\n");
    assert_eq!(
        ["nota", "nota_3", "column_4"].map(|name| read.other(name).concat()),
        ["a", "b", "c"]
    );
}

#[test]
fn two_columns_of_one_name_are_doubt() {
    assert_refused("posts.csv", "text,text\nhola,vete\n", &[], &["--text-column", "text_2"]);
    assert_refused(
        "posts.csv",
        "text,label,label\nhola,0,1\n",
        &[],
        &["--label-column", "label_3"],
    );
}

#[test]
fn ids_that_a_spreadsheet_rounded_are_pointed_out() {
    assert!(read("posts.csv", "id,text\n1.23457E+18,hola\n").remarks.contains("lost digits"));
    assert_eq!(read("posts.csv", "id,text\n1234567890123456789,hola\n").remarks, "");
}
