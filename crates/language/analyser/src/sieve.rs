//! Tells where known words may end in a run of letters, far sooner than looking up each stretch.

use foldhash::HashMap;

use crate::Analyser;

/// What some letters can be in a word.
#[derive(Clone, Copy)]
pub(crate) enum Piece {
    Word,
    Prefix,
    Stem,
    Ending,
    /// A suffix or a clitic. It may take the place of the last letters before it.
    Tail,
    StemBeginning,
    EndingBeginning,
}

const PIECES: usize = Piece::EndingBeginning as usize + 1;

/// As in `quítatemelo`, with room to spare.
const MOST_TAILS: usize = 4;

/// Bit `n` stands for a length of `n` letters.
type Lengths = u32;

/// Never misses a word of under 32 letters, unless it is stretched, and passes few other stretches.
/// Letters are in lower case and without accents.
pub struct Sieve {
    /// For the hash of every beginning of a piece, a bit for each [`Piece`] that it is.
    pieces: HashMap<u64, u8>,
}

impl Sieve {
    /// Passes what the analyser [knows](Analyser::knows), and `other_words`.
    pub fn new<'a>(analyser: &Analyser, other_words: impl Iterator<Item = &'a str>) -> Self {
        let mut sieve = Self { pieces: HashMap::default() };
        analyser.pieces().for_each(|(piece, spelling)| sieve.add(piece, spelling.bytes()));
        other_words.for_each(|word| sieve.add(Piece::Word, word.bytes()));
        sieve
    }

    fn add(&mut self, piece: Piece, letters: impl Iterator<Item = u8>) {
        let beginning = match piece {
            Piece::Stem => 1 << Piece::StemBeginning as u8,
            Piece::Ending => 1 << Piece::EndingBeginning as u8,
            _ => 0,
        };
        let mut hash = 0;
        for letter in letters {
            *self.pieces.entry(hash).or_default() |= beginning;
            hash = extended(hash, letter);
        }
        *self.pieces.entry(hash).or_default() |= beginning | 1 << piece as u8;
    }

    /// For each letter, a bit for each length that a word which starts there may have.
    pub fn word_lengths(&self, letters: &[u8]) -> Vec<Lengths> {
        let found: Vec<_> = (0..=letters.len()).map(|at| self.pieces_at(&letters[at..])).collect();
        let words_at = |start: usize| {
            let first = |piece: Piece| found[start][piece as usize];
            let followed = |mut heads: Lengths, piece: Piece| {
                let mut lengths = 0;
                while heads != 0 {
                    let head = heads.trailing_zeros();
                    lengths |= found[start + head as usize][piece as usize] << head;
                    heads &= heads - 1;
                }
                lengths
            };
            let stems = first(Piece::Stem) | followed(first(Piece::Prefix), Piece::Stem);
            let mut words = first(Piece::Word) | followed(stems, Piece::Ending);
            let mut hosts = first(Piece::StemBeginning) | followed(stems, Piece::EndingBeginning);
            for _ in 0..MOST_TAILS {
                hosts = followed(hosts, Piece::Tail);
                words |= hosts;
            }
            words
        };
        (0..letters.len()).map(words_at).collect()
    }

    /// The lengths of the pieces of each kind that start `letters`.
    fn pieces_at(&self, letters: &[u8]) -> [Lengths; PIECES] {
        let (mut lengths, mut hash) = ([0; PIECES], 0);
        for length in 0..Lengths::BITS as usize {
            let Some(&pieces) = self.pieces.get(&hash) else { break };
            for (piece, lengths) in lengths.iter_mut().enumerate() {
                *lengths |= Lengths::from(pieces >> piece & 1) << length;
            }
            let Some(&letter) = letters.get(length) else { break };
            hash = extended(hash, letter);
        }
        lengths
    }
}

fn extended(hash: u64, letter: u8) -> u64 {
    (hash ^ u64::from(letter)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}
