use bronca_text::Normalizer;

use crate::fast;

fn offends(text: &str) -> bool {
    !fast().normalize(text).roles().offensive().is_empty()
}

#[test]
fn an_excused_insult_is_no_offence() {
    let texts = "No eres un idiota|no eres ni tonta ni fea|nunca has sido un estorbo|\
        no creo que seas una mierda|you aren't stupid|Entrevista con Cabeza de Vaca|\
        habló la maestra Gordillo|esterilización gratuita de perros y gatos|mi perro ladra|vi un 🐷";
    for text in texts.split('|') {
        assert!(!offends(text), "{text}");
    }
}

#[test]
fn what_only_looks_like_an_excuse_is_none() {
    let texts = "no eres más que un idiota|no seas idiota|no, eres un idiota|¿no eres un idiota?|\
        no eres tonto, eres lo que sigue|si no eres tonto lo finges|no eres, idiota|eres un Pendejo|\
        eres una Vaca|pinche perro|esos cerdos|@ana rata|ratas del gobierno|oye, gusano|\
        eres un 🐷|@ana 🖕🏽|eres una 💩|weón culiao|sos un forro|shut up bitch";
    for text in texts.split('|') {
        assert!(offends(text), "{text}");
    }
}

#[test]
fn one_insult_voids_the_excuses_of_the_others() {
    assert_eq!(fast().normalize("no eres tonto, eres imbécil").roles().offensive().len(), 2);
}

#[test]
fn a_placeholder_leads_back_to_its_word() {
    let text = "No eres un IMBÉCIL, señor Vaca.";
    assert_eq!(fast().normalize(text).text(), "no eres un _denied, señor _name.");
    let spans = fast().spans(text).into_iter().map(|span| &text[span]);
    assert_eq!(Vec::from_iter(spans)[3..], ["IMBÉCIL", ",", "señor", "Vaca", "."]);
}

#[test]
fn excuses_need_roles() {
    let error = Normalizer::new(toml::from_str("excuse_insults = true").unwrap()).err().unwrap();
    assert!(error.to_string().contains("tag_roles = true"));
}
