use std::sync::LazyLock;

use bronca_text::Normalizer;

use crate::{fast, normalizer};

static NATURAL: LazyLock<Normalizer> =
    LazyLock::new(|| normalizer("undo_disguises = true\nusers = 'keep'\nurls = 'keep'"));

#[track_caller]
fn assert_reads(typed: &str, expected: &str) {
    assert_eq!(NATURAL.normalize(typed).text(), expected, "{typed}");
}

#[test]
fn digits_and_symbols_become_the_letters_that_they_hide() {
    assert_reads("¡Eres un p3nd3j0, 1d10t4!", "¡Eres un pendejo, idiota!");
    assert_reads("P3ND3J0 cu1er0 357úp1d0 j4j4j4", "PENDEJO culero estúpido jajaja");
    assert_reads("p!nche put@ e$túpid@$!", "pinche puta estúpidas!");
    assert_reads("p*to m*erda p**a hola!p3rr4", "puto mierda puta hola!perra");
}

#[test]
fn a_word_taken_apart_is_joined() {
    assert_reads("eres p.u.t.o, y P-E-N-D-E-J-O.", "eres puto, y PENDEJO.");
    assert_reads("a p.u.t.o P.U.T.O. i_d_1_o_t_4 f·e·o", "a puto PUTO. idiota feo");
    assert_reads("qué p i n c h e i d i o t a eres", "qué pinche idiota eres");
    assert_reads("pen-de-jo m.a.ñ.a.n.a", "pendejo mañana");
}

#[test]
fn spaced_letters_give_every_kind_of_known_word() {
    let words = "estábamos decírselo vámonos perritos grandísimo reelegir PENDEJO mañana";
    for word in words.split(' ') {
        assert_reads(&Vec::from_iter(word.chars().map(String::from)).join(" "), word);
    }
    assert_reads("p u u u u t o", "puto");
}

#[test]
fn the_end_of_a_long_spaced_post_is_read_like_its_start() {
    let post = "c a s a ".repeat(5000) + "i d i o t a";
    assert_reads(&post, &("casa ".repeat(5000) + "idiota"));
}

#[test]
fn stretched_letters_go_back_to_the_spelling_of_the_word() {
    assert_reads("idiotaaaaa perrrro peroooo leeeer", "idiota perro pero leer");
    assert_reads("PUUUTOOO putoo síííí malllll p3nd3j000", "PUTO puto sí mal pendejo");
}

#[test]
fn look_alikes_and_invisible_characters_go() {
    assert_reads("\u{440}ut\u{43e} idi\u{3bf}ta \u{441}\u{430}\u{441}\u{430}", "puto idiota caca");
    assert_reads("ｐｕｔｏ 𝐩𝐮𝐭𝐨 ⓟⓤⓣⓞ ᴘᴜᴛᴏ", "puto puto puto puto");
    assert_reads("p\u{200b}u\u{ad}t\u{200d}o\u{feff} p\u{336}u\u{336}ta", "puto puta");
    assert_reads("\u{440}.\u{200b}u.t.0", "puto");
}

#[test]
fn what_hides_nothing_stays_as_typed() {
    let ordinary = [
        "El 15/09/2017 a las 10:30, $1,500.50 y 3.5% de 1 2 3 4 5 o 1.0.4.5",
        "1ra 2do 3ras 3ros 4to 5ta 7mo 10am 5pm 80s 100km 24hrs 15años 4x4 1h30m 1080p",
        "4T PS4 mp3 H1N1 ah1n1 COVID19 Rusia2018 A380 ps4pro CO2",
        "U.S.A. E.U.A. U.N.A.M. I.S.S.S.T.E. S.A. de C.V. a.m. q.e.p.d. EE.UU. EEUU x/y/z",
        "siglo XXIII, pilas AAA, www, a e i o u, y a ti o a mí",
        "leer acción innovar cooperar pizza Jessica google carro calle *esto* ¡hola!qué",
        "@p3nd3j0 @ana_put0 https://example.org/p3nd3j0/p.u.t.o/aaaa ana@example.org",
        "👩🏽‍💻 ❤️ 1️⃣ 🇲🇽 Ⓜ️ 😂😂😂 !!!! ... 5 μm, m², Привет, как дела",
    ];
    ordinary.into_iter().for_each(|text| assert_reads(text, text));
}

#[test]
fn spans_lead_back_to_the_disguise() {
    let text = "e\u{301}l, p.u.t.o \u{440}3nd\u{200b}3j0 yaaaa";
    let sources: Vec<_> = fast().spans(text).into_iter().map(|span| &text[span]).collect();
    assert_eq!(sources, ["e\u{301}l", ",", "p.u.t.o", "\u{440}3nd\u{200b}3j0", "yaaaa"]);
}

/// Work that grew with the square of a post would never finish here.
#[test]
fn a_huge_disguise_takes_linear_time() {
    for unit in
        ["a.", "a1", "aab", "\u{430}\u{200b}", "\u{430}\u{430}\u{430} ", "a*", "a b ", "p**a "]
    {
        let text = unit.repeat(300_000 / unit.len());
        assert!(NATURAL.normalize(&text).text().len() <= text.len(), "{unit}");
    }
}
