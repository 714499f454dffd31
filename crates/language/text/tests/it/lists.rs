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

#[test]
fn the_wider_lists_are_sorted_and_only_add() {
    let words = |file| Vec::from_iter(lists::pairs(file).map(|(word, _)| word));
    let insults =
        [include_str!("../../data/insults.tsv"), include_str!("../../data/more-insults.tsv")];
    let slang = [include_str!("../../data/slang.tsv"), include_str!("../../data/more-slang.tsv")];
    let roles = [include_str!("../../data/roles.tsv"), include_str!("../../data/more-roles.tsv")];
    for [first, more] in [insults, slang, roles].map(|files| files.map(words)) {
        assert!(more.is_sorted_by(|a, b| a < b));
        assert_eq!(more.iter().find(|word| first.contains(word)), None);
    }
    let insults = insults.map(words).concat();
    let senses = words(include_str!("../../data/senses.tsv"));
    assert_eq!(senses.iter().find(|word| !insults.contains(word)), None);
}
