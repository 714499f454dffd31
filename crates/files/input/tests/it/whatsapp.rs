//! A chat gives one row a message, from either system and in either language.

use crate::support::*;

const ANDROID: &str = "\
STAMP - Los mensajes y las llamadas están cifrados de extremo a extremo.
STAMP - Ana cambió el asunto a \"Avisos: calle 5\"
STAMP - Beto: Cállate, menso

y no: vuelvas
STAMP\u{a0}-\u{a0}Ana:\u{a0}<Multimedia omitido>
STAMP - Ana: IMG-1.jpg (archivo adjunto)
mira - esto <Se editó este mensaje.>
";
const IOS: &str = "\
[STAMP] Vecinos: \u{200e}Messages and calls are end-to-end encrypted.\r
[STAMP] Vecinos: \u{200e}Ana added Beto\r
[STAMP] ~\u{202f}Beto: Cállate, menso\n\ny no: vuelvas\r
\u{200e}[STAMP] Ana: \u{200e}image omitted\r
\u{200e}[STAMP] Ana: mira - esto \u{200e}<attached: 1.jpg>\r
";

#[test]
fn every_locale_gives_the_same_messages() {
    let stamps = [
        "13/2/25, 9:06 p. m.",
        "13/02/2025 9:06\u{202f}p.\u{a0}m.",
        "13/2/2025, 9:06 de la noche",
        "13/02/25, 21:06:00",
        "2/13/25, 9:06\u{202f}PM",
        "2025-02-13, 9:06:00 p.m.",
    ];
    for chat in stamps.iter().flat_map(|it| [ANDROID, IOS].map(|chat| chat.replace("STAMP", it))) {
        let read = read("chat.txt", &chat);
        assert_eq!(read.texts(), ["Cállate, menso\n\ny no: vuelvas", "mira - esto"], "{chat}");
        assert_eq!(read.other("author"), ["Beto", "Ana"]);
        assert_eq!(read.other("time"), ["2025-02-13T21:06:00"; 2]);
        assert!(read.remarks.ends_with("left out: 3"), "{}", read.remarks);
    }
}

#[test]
fn the_last_date_may_settle_the_first_and_doubt_is_told() {
    let first = "1/2/25, 9:06 p. m. - Beto: Cállate, menso\n";
    let unsure = read("chat.txt", first);
    assert_eq!(unsure.other("time"), ["2025-02-01T21:06:00"]);
    assert!(unsure.remarks.contains("--date-order mdy"));
    let told = read_with("chat.txt", first, &["--date-order", "mdy"]);
    let shown = read("chat.txt", first.repeat(9000) + "1/13/25, 9:06 p. m. - Ana: ya\n");
    for read in [told, shown] {
        assert_eq!((&*read.other("time")[0], &*read.remarks), ("2025-01-02T21:06:00", ""));
    }
}

#[test]
fn messages_copied_without_their_year_keep_their_time_as_written() {
    let read = read("a.txt", "[29/2, 9:06 p. m.] Beto: vete\nya\n[1/3, 9:07 a. m.] Ana: no\n");
    assert_eq!(read.texts(), ["vete\nya", "no"]);
    assert_eq!(read.other("time"), ["29/2, 9:06 p. m.", "1/3, 9:07 a. m."]);
}

#[test]
fn a_log_or_a_quoted_chat_is_still_lines() {
    let quoting = ["hola", "1/2/25, 21:06 - Beto: vete", "adiós"];
    for lines in [&quoting[..], &["[2025-02-01 21:06] se abre", "[2025-02-01 21:07] se cierra"]] {
        assert_eq!(read("a.txt", lines.join("\n")).texts(), lines);
    }
}
