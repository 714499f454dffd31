use crate::show;

#[test]
fn neighbours_decide_between_readings() {
    let cases = [
        ("pagué la cuenta", "cuenta/NOUN"),
        ("ella me cuenta todo", "contar/VERB"),
        ("no la quiero", "él/PRON"),
        ("yo trabajo aquí", "trabajar/VERB"),
        ("odio mi trabajo", "trabajo/NOUN"),
        ("esta casa es mía", "este/DET"),
        ("esta lloviendo mucho", "estar/AUX"),
        ("se fue a dormir", "ir/VERB"),
        ("fue un desastre", "ser/AUX"),
        ("han cerrado la tienda", "cerrar/VERB"),
        ("una puerta cerrada", "cerrado/ADJ"),
        ("el vino tinto", "vino/NOUN"),
        ("nunca vino a verme", "venir/VERB"),
        ("dijo que el tren sale", "que/SCONJ"),
        ("el tren que sale", "que/PRON"),
        ("no mames", "mamar/VERB"),
        ("vi a Rosa ayer", "Rosa/PROPN"),
        ("Perros y gatos", "perro/NOUN"),
        ("SON UNOS PENDEJOS", "pendejo/NOUN"),
        ("viva mexico", "México/PROPN"),
        ("cuesta 1.200,5 pesos", "1200.5/NUM"),
    ];
    for (text, expected) in cases {
        let found = show(text, |word| format!("{}/{}", word.lemma, word.upos));
        assert!(found.split(' ').any(|word| word == expected), "{text}: {found}");
    }
}
