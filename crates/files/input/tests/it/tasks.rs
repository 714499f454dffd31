//! Several labels, soft labels, a model's own task, and labels that a model gave.

use bronca_input::{LabelNeed, PostReader};
use bronca_task::Task;

use crate::support::*;

fn read_for(task: &Task, content: &str, flags: &[&str]) -> Result<Read, bronca_input::InputError> {
    let folder = Folder::new();
    drain(PostReader::open_for(&folder.write("posts.csv", content), &options(flags), task)?)
}

#[test]
fn any_of_several_labels_may_be_missing() {
    let content = "text,HS,TR,HS_TR\na,1,,7\nb,no,sí,7\nc,,NA,7\n";
    let read = read_with("posts.csv", content, &["--label-column", "TR, hs"]);
    assert_eq!(read.batches[0].labels.task().heads(), ["TR", "hs"]);
    assert_eq!(read.degrees(), [[None, Some(1.0)], [Some(1.0), Some(0.0)], [None, None]]);
    assert_eq!(read_with("posts.csv", content, &["--label-column", "HS,TR"]).degrees()[0].len(), 2);
    assert_refused("posts.csv", content, &["--label-column", "HS,AG"], &["\"AG\""]);
    assert_refused("posts.csv", content, &["--label-column", "HS,HS_TR"], &["HS_TR", "\"7\""]);
    assert_refused("posts.csv", content, &["--label-column", "HS,HS"], &["twice"]);
}

#[test]
fn a_column_whose_name_holds_a_comma_is_one_label() {
    let content = "text;Odio, insulto;odio;insulto\na;1;0;0\n";
    let read = read_with("posts.csv", content, &["--label-column", "odio, insulto"]);
    assert_eq!(read.degrees(), [[Some(1.0)]]);
}

#[test]
fn soft_labels_take_either_decimal_mark() {
    let read = read("posts.csv", "text;label\na;0,25\nb;0.5\nc;1\nd;.75\ne;0\n");
    assert_eq!(read.degrees().concat(), [0.25, 0.5, 1.0, 0.75, 0.0].map(Some));
    assert_refused("posts.csv", "text;label\na;0,25\nb;1,5\n", &[], &["line 3", "\"1,5\""]);
}

#[test]
fn a_slip_among_two_labels_is_an_error() {
    for slip in ["2", "l", "0.1", ",1", "10"] {
        let content = format!("text;label\n{}c;{slip}\n", "a;0\nb;1\n".repeat(5));
        assert_refused("posts.csv", &content, &[], &["line 12", &format!("{slip:?}")]);
    }
    let content = format!("text;label\n{}c;0.5\n", "a;0\nb;1\n".repeat(5));
    assert_eq!(read_with("posts.csv", &content, &["--soft-labels"]).degrees()[10], [Some(0.5)]);
    assert!(!try_read("posts.csv", content, &[], LabelNeed::IfPresent).unwrap().has_labels);
}

#[test]
fn positive_leaves_a_plain_column_beside_it_alone() {
    let flags = ["--label-column", "kind,threat", "--positive", "OFP"];
    let read = read_with("posts.csv", "text,kind,threat\na,OFP,0\nb,NO,1\n", &flags);
    assert_eq!(read.degrees(), [[Some(1.0), Some(0.0)], [Some(0.0), Some(1.0)]]);
    assert_refused("posts.csv", "text,kind,threat\na,OFP,THR\n", &flags, &["threat", "\"THR\""]);
}

#[test]
fn a_model_finds_those_of_its_labels_that_a_file_has() {
    let task = Task::labels(["aggressive", "hate", "threat"]).unwrap();
    let degrees = |content, flags| read_for(&task, content, flags).unwrap().degrees();
    assert_eq!(degrees("text,label,label_threat\na,1,0\n", &[]), [[Some(1.0), None, Some(0.0)]]);
    assert_eq!(degrees("text,hate,probability_hate\na,1,0.9\n", &[]), [[None; 3]]);
    let renamed = ["--label-column", "y,,x"];
    assert_eq!(degrees("text,x,y\na,1,0\n", &renamed), [[Some(0.0), None, Some(1.0)]]);
    assert_says(read_for(&task, "text,x,y\na,1,0\n", &["--label-column", "x,y"]), &["hate,threat"]);
}

#[test]
fn a_model_of_classes_knows_each_spelling_and_no_other_class() {
    let task = Task::classes(["1", "No odio"]).unwrap();
    let read = read_for(&task, "text,label\na, NO  ODIO\nb,1.0\nc,\n", &[]).unwrap();
    assert_eq!([0, 1, 2].map(|row| read.batches[0].labels.class(row)), [Some(1), Some(0), None]);
    assert!(!read_for(&task, "text,label\na,otra\n", &[]).unwrap().has_labels);
    assert_says(read_for(&task, "text,label\na,otra\n", &["--label-column", "label"]), &["otra"]);
}

#[test]
fn labels_that_the_page_took_from_the_model_are_none() {
    let download = "id,text,probability,aggressive,label,source\n\
                    1,a,0.9,true,1,model\n2,b,0.9,true,0,person\n3,c,0.1,false,1,file\n";
    assert_eq!(read("posts.csv", download).labels(), [None, Some(false), Some(true)]);
    let trimmed = "text,label,source\na,1,model\nb,0,person\n";
    assert_eq!(read("posts.csv", trimmed).labels(), [None, Some(false)]);
    for other in ["twitter", "model"] {
        let unrelated = format!("text,label,source\na,1,model\nb,0,{other}\n");
        assert_eq!(read("posts.csv", unrelated).labels(), [Some(true), Some(false)]);
    }
}

#[test]
#[cfg(unix)]
fn only_their_owner_may_read_skipped_rows() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new();
    let posts = folder.write("posts.csv", "text,label\nhola,1\na,b,c\nvete,0\n");
    let skipped = folder.write("posts.csv.skipped.jsonl", "{\"skipped\":\"earlier\"}");
    std::fs::set_permissions(&skipped, PermissionsExt::from_mode(0o644)).unwrap();
    assert_eq!(read_path(&posts, &["--skip-bad-rows"], LabelNeed::Optional).unwrap().skipped, 1);
    assert_eq!(skipped.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}
