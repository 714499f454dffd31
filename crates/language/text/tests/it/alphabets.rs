use crate::{fast, normalizer, tokens};

fn shifted(word: &str, first: char) -> String {
    let letter = |plain: u8| char::from_u32(u32::from(first) + u32::from(plain - b'a')).unwrap();
    word.bytes().map(letter).collect()
}

#[test]
fn every_letter_of_every_styled_alphabet_is_plain() {
    let (plain, letters) =
        (normalizer("plain_letters = true\nlowercase = true"), "abcdefghijklmnopqrstuvwxyz");
    for first in "⒜🄐Ⓐⓐ🄰🅐🅰🇦𝐀𝐚𝓪𝕒𝖆𝙰ａ".chars() {
        assert_eq!(tokens(&plain, &shifted(letters, first)), [letters], "{first}");
    }
    assert_eq!(tokens(&plain, "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘǫʀꜱᴛᴜᴠᴡxʏᴢ"), [letters]);
    assert_eq!(tokens(&plain, "ᵗᵒⁿᵗᵒ 🅿️🆄🆃🅾️"), ["tonto", "puto"]);
}

#[test]
fn flags_and_signs_stay() {
    for text in ["🇲🇽", "🇲🇽🇦🇷 🇪🇸", "🇪🇷🇪🇸", "🇲🇽🇲🇽🇲", "🅿️ ℹ️ ™ 1º"]
    {
        assert_eq!(normalizer("plain_letters = true").normalize(text).text(), text);
    }
    assert_eq!(tokens(fast(), "🇲🇽 🇵 🇺 🇹 🇴"), ["🇲🇽", "puto"]);
    assert_eq!(tokens(fast(), "🇪🇷🇪🇸 🇮🇩🇮🇴🇹🇦"), ["eres", "idiota"]);
}
