use bronca_text::{lists, tokenize};
use unicode_normalization::is_nfc;

#[test]
fn every_slang_form_can_be_matched() {
    let file = include_str!("../../data/slang.tsv");
    let forms: Vec<&str> = lists::pairs(file).map(|(form, _)| form).collect();
    assert_eq!(forms.len(), file.lines().filter(|line| !line.starts_with('#')).count());
    assert!(forms.len() >= 800 && forms.is_sorted_by(|a, b| a < b) && is_nfc(file));
    for form in forms {
        assert_eq!(tokenize(form), [form.to_lowercase()]);
    }
}

#[test]
fn the_stop_words_are_nltks() {
    assert_eq!(lists::stop_words().len(), 313);
}
