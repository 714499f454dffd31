use crate::{ANALYSER, assert_lemma, lemmas, unaccented};

const VERBS: &[(&str, &str)] = &[
    ("hablar", "hablo hablábamos habló hablaste hablarían hablemos hablando hablaran"),
    ("comer", "comes comíamos comió comieron comerán comiéramos comiendo"),
    ("vivir", "vives vivimos vivió vivirás viviese viviendo"),
    ("buscar", "busqué busquen"),
    ("chingar", "chingué chingues chinguen chingaste"),
    ("averiguar", "averigüé averigüen"),
    ("empezar", "empiezo empecé empiecen empecemos"),
    ("jugar", "juegan jugué jueguen"),
    ("avergonzar", "avergüenzas avergüence"),
    ("enviar", "envían envíen"),
    ("conocer", "conozco conozcamos"),
    ("convencer", "convenzo convenzan"),
    ("torcer", "tuerzo tuerces torzamos"),
    ("escoger", "escojo escojan"),
    ("devolver", "devuelvo devuelvan"),
    ("oler", "hueles olía"),
    ("mentir", "mientes mintió mintamos mintiendo"),
    ("pedir", "pido pidió pidamos"),
    ("conseguir", "consigues consigan consiguió"),
    ("elegir", "elijo eliges eligieron"),
    ("dormir", "duermo durmió durmamos durmiendo"),
    ("sonreír", "sonrío sonrió sonreímos sonriendo sonreirá"),
    ("construir", "construyo construyó construyamos construyendo"),
    ("leer", "leyó leyeron leíste leyendo"),
    ("gruñir", "gruñó gruñendo"),
    ("oír", "oigo oyes oyó oirán"),
    ("traducir", "traduzco tradujo tradujeron"),
    ("mantener", "mantengo mantienes mantuvo mantendrá mantén"),
    ("suponer", "supongo supuso supondría"),
    ("intervenir", "intervengo intervino interviniendo intervendrán"),
    ("deshacer", "deshago deshizo deshará deshicieron"),
    ("distraer", "distraigo distrajo distrayendo"),
    ("decir", "digo dices dijo dijeron dirá diciendo dijistes"),
    ("querer", "quiero quiso querrá"),
    ("poder", "puedo pudo podrán pudiendo podamos"),
    ("saber", "sepa supo sabrá"),
    ("caber", "quepo cupieron cabrán"),
    ("andar", "anduvo anduvieran"),
    ("dar", "doy dio diste dieron den daba"),
    ("ver", "veo vio veía vieron viendo"),
    ("haber", "he has hay hubo habrá hayan haiga"),
    ("estar", "estoy están estuvo estuviera"),
    ("ser", "soy eres es somos son éramos sea será siendo"),
    ("ir", "voy vas van iba íbamos vayan yendo"),
];

#[test]
fn verbs_conjugate_with_and_without_accents() {
    for (lemma, forms) in VERBS {
        assert_lemma(lemma, forms);
        assert_lemma(lemma, &unaccented(forms));
    }
}

#[test]
fn irregular_verbs_lack_the_regular_forms() {
    for form in ["dormo", "pensas", "tenió", "hacido", "conoco", "ponerá", "traducieron"] {
        assert!(!ANALYSER.knows(form), "{form}");
    }
}

#[test]
fn nouns_and_adjectives_inflect() {
    let forms = "luces canciones jóvenes imágenes países meses crisis clubes felices alemanas \
                 trabajadoras cabronas pendejas rápidamente";
    let expected = "luz canción joven imagen país mes crisis club feliz alemán \
                    trabajadora cabrón pendejo rápidamente";
    for (form, lemma) in forms.split(' ').zip(expected.split(' ')) {
        assert_lemma(lemma, &format!("{form} {}", unaccented(form)));
    }
}

#[test]
fn derived_words_go_to_their_base() {
    assert_lemma("perro", "perrito perritos perrote");
    assert_lemma("amigo", "amiguito amiguitos amigazo");
    assert_lemma("flaco", "flaquita flaquísimos");
    assert_lemma("cabrón", "cabroncito cabroncitos cabronsote");
    assert_lemma("pendejo", "pendejita pendejísimo pendejote");
    assert_lemma("amable", "amabilísimo");
    assert_lemma("cerca", "cerquita");
    assert_lemma("bonito", "bonita bonitos");
    assert_lemma("superpendejo", "superpendejas");
}

#[test]
fn stretched_words_are_recognised() {
    assert_lemma("perro", "perroooo peeerros");
    assert_lemma("gol", "goooool GOOOLLL");
    assert_lemma("callar", "cállateee");
}

#[test]
fn commonly_mangled_words() {
    let expected = [
        ("Miren", "mirar"),
        ("duerma", "dormir"),
        ("decirte", "decir tú"),
        ("lárgate", "largar tú"),
        ("estupidos", "estúpido"),
        ("jotos", "joto"),
    ];
    for (form, lemma) in expected {
        assert_eq!(lemmas(form), lemma);
    }
}

#[test]
fn marks_count_when_typed() {
    assert_lemma("año", "año años AÑO an\u{303}o");
    assert_lemma("ano", "ano");
    assert_lemma("papá", "papás papa\u{301}");
    assert_lemma("papa", "papas");
    assert_lemma("soñar", "soñaba");
    assert_lemma("sonar", "sonaba");
    assert_lemma("niño", "ninos");
    assert_lemma("decir", "dijó");
}
