//! Which parts of a post are worth scoring alone, and how far each score is to be believed.
//!
//! Among all the runs of a calm post's words, some read as an attack: `no eres un idiota` holds
//! one. So the less a passage looks like something said by itself, the larger its handicap, which
//! is taken from its log-odds. bench/long_posts.py measures what the figures here achieve.

use std::ops::Range;

use bronca_text::{Gap, TypedWord, outline};

/// A post of more words is first read in overlapping stretches of this many.
pub const STRETCH: usize = 40;
const STRIDE: usize = STRETCH / 2;
/// The words of the longest line or sentence that is a passage, and of any other.
pub const LONGEST_SENTENCE: usize = 128;
const LONGEST_PASSAGE: usize = 32;
/// The words that may be spent on the passages of one stretch, the most promising first.
const BUDGET: usize = 4 * STRETCH;

/// The handicap for each end of a sentence within a passage, where two calm ones might add up.
const CROSSING: f64 = 0.9;
/// The handicaps for each word by which a passage is longer or shorter than tweets usually are.
const USUAL_WORDS: Range<usize> = 10..20;
const EACH_WORD_OVER: f64 = 0.08;
const EACH_WORD_UNDER: f64 = 0.14;
const COMMA: f64 = 1.0;
/// Words with no sign of a boundary are cut at every third. The more there are, the surer it is
/// that they hide one: from this many words, such a cut has this handicap.
const BLIND_CUTS: [(usize, f64); 2] = [(28, 0.5), (16, 1.2)];
const BLIND_STEP: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    pub bytes: Range<usize>,
    pub handicap: f64,
}

/// How far above a stretch of so many words one of its passages may be expected to score, in
/// log-odds, if it leaves out this share of them.
pub fn reach(words: usize, left_out: f64) -> f64 {
    2.0 * words as f64 / STRETCH as f64 + 1.25 * left_out - 0.65
}

/// A place before a word, or after the last, where a passage may start or end.
#[derive(Clone, Copy)]
struct Edge {
    word: usize,
    gap: Gap,
    handicap: f64,
}

pub struct PostLayout {
    words: Vec<TypedWord>,
    edges: Vec<Edge>,
}

impl PostLayout {
    pub fn of(text: &str) -> Self {
        let words = outline(text);
        let gap = |word: usize| words.get(word).map_or(Gap::Line, |word| word.gap);
        let marked = Vec::from_iter((0..=words.len()).filter(|&word| gap(word) <= Gap::Possible));
        let mut edges = Vec::new();
        for (at, &first) in marked.iter().enumerate() {
            edges.push(Edge { word: first, gap: gap(first), handicap: 0.0 });
            let end = marked.get(at + 1).map_or(first, |&next| next);
            let blind = BLIND_CUTS.iter().find(|&&(words, _)| end - first >= words);
            for word in first + 1..end {
                let is_due = (word - first) % BLIND_STEP == 0 && word + 1 < end;
                let blind = blind.filter(|_| is_due).map(|&(_, handicap)| handicap);
                let comma = (gap(word) == Gap::Comma).then_some(COMMA);
                let handicap = blind.into_iter().chain(comma).reduce(f64::min);
                edges.extend(handicap.map(|handicap| Edge { word, gap: gap(word), handicap }));
            }
        }
        Self { words, edges }
    }

    pub fn words(&self) -> usize {
        self.words.len()
    }

    pub fn stretches(&self) -> usize {
        self.words().saturating_sub(STRIDE).div_ceil(STRIDE).max(1)
    }

    /// Together, the stretches hold every word.
    pub fn stretch(&self, stretch: usize) -> Range<usize> {
        let start = (stretch * STRIDE).min(self.words().saturating_sub(STRETCH));
        self.bytes(start..self.words().min(start + STRETCH))
    }

    /// The passages around the middle of a stretch that might be flagged, given by how much the
    /// stretch's log-odds pass the threshold's.
    pub fn passages(&self, stretch: usize, excess: f64) -> Vec<Passage> {
        let middle = self.middle(stretch);
        let words = self.words().min(STRETCH);
        let mut hopeful = Vec::new();
        for start in self.edges_in(middle.start.saturating_sub(LONGEST_PASSAGE)..middle.end) {
            for (run, handicap) in self.runs_from(start) {
                let left_out = 1.0 - run.len() as f64 / words as f64;
                let promise = excess.min(0.0) + reach(words, left_out) - handicap;
                let is_own = middle.contains(&run.start.midpoint(run.end));
                if is_own && promise > 0.0 && run.len() < self.words() {
                    hopeful.push((run, handicap, promise));
                }
            }
        }
        hopeful.sort_by(|a, b| b.2.total_cmp(&a.2));
        let mut spent = 0;
        let affordable = hopeful.into_iter().take_while(|(run, ..)| {
            spent += run.len();
            spent <= BUDGET
        });
        let mut runs = Vec::from_iter(affordable.map(|(run, handicap, _)| (run, handicap)));
        if self.words() > STRETCH {
            runs.extend(self.lines_and_sentences(middle).map(|run| (run, 0.0)));
        }
        runs.sort_by(|(a, of_a), (b, of_b)| {
            (a.start, a.end).cmp(&(b.start, b.end)).then(of_a.total_cmp(of_b))
        });
        runs.dedup_by_key(|(run, _)| run.clone());
        let passage = |(run, handicap)| Passage { bytes: self.bytes(run), handicap };
        runs.into_iter().map(passage).collect()
    }

    /// Each word is in the middle of one stretch.
    fn middle(&self, stretch: usize) -> Range<usize> {
        let border = |stretch: usize| match stretch {
            0 => 0,
            _ if stretch == self.stretches() => self.words(),
            _ => stretch * STRIDE + STRIDE / 2,
        };
        border(stretch)..border(stretch + 1)
    }

    fn edges_in(&self, words: Range<usize>) -> Range<usize> {
        let before = |word| self.edges.partition_point(|edge| edge.word < word);
        before(words.start)..before(words.end)
    }

    /// The runs of words from one edge to each that is near enough, with their handicaps.
    fn runs_from(&self, edge: usize) -> impl Iterator<Item = (Range<usize>, f64)> {
        let start = self.edges[edge];
        let ends = self.edges[edge + 1..].iter();
        let (mut crossed, mut crossed_line) = (0.0, false);
        ends.take_while(move |end| end.word - start.word <= LONGEST_PASSAGE).map(move |end| {
            let (words, weakest) = (end.word - start.word, start.gap.max(end.gap));
            let is_line = weakest == Gap::Line && !crossed_line;
            let is_sentence = weakest <= Gap::Sentence && crossed == 0.0;
            let length = EACH_WORD_OVER * words.saturating_sub(USUAL_WORDS.end) as f64
                + EACH_WORD_UNDER * USUAL_WORDS.start.saturating_sub(words) as f64;
            let handicap = start.handicap + end.handicap + crossed + length;
            crossed += if end.gap <= Gap::Likely { CROSSING } else { 0.0 };
            crossed_line |= end.gap == Gap::Line;
            (start.word..end.word, if is_line || is_sentence { 0.0 } else { handicap })
        })
    }

    /// Those that start at one of these words.
    fn lines_and_sentences(&self, words: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let starts = self.edges_in(words);
        let unit = move |(edge, border): (usize, Gap)| {
            let start = Some(self.edges[edge]).filter(|start| start.gap <= border)?.word;
            let ends = self.edges[edge + 1..].iter();
            let mut near = ends.take_while(|end| end.word - start <= LONGEST_SENTENCE);
            Some(start..near.find(|end| end.gap <= border)?.word)
        };
        let units = starts.flat_map(|edge| [(edge, Gap::Line), (edge, Gap::Sentence)]);
        units.filter_map(unit).filter(|run| run.len() < self.words())
    }

    fn bytes(&self, words: Range<usize>) -> Range<usize> {
        self.words[words.start].bytes.start..self.words[words.end - 1].bytes.end
    }
}

/// The handicap of a part of a stretch, which was cut with no regard to sense.
pub const BLIND_PART: f64 = 2.0;

/// The bytes by which a half reaches past the middle. As a share alone, the overlaps of a huge word
/// would multiply at each halving.
const MOST_OVERLAP: usize = 32;

/// Two shorter parts that overlap, and end at spaces if any are near. One character has none.
pub fn halves(text: &str, bytes: &Range<usize>) -> Option<[Range<usize>; 2]> {
    let part = &text[bytes.clone()];
    let (last, _) = part.char_indices().next_back().filter(|&(last, _)| last > 0)?;
    let second = part.ceil_char_boundary(1);
    let (middle, reach) = (part.len() / 2, MOST_OVERLAP.min(part.len() / 10));
    let at = |place: usize| part.floor_char_boundary(place).clamp(second, last);
    let (before, after) = (at(middle - reach), at(middle + reach));
    let end = after + part[after..at(middle + 3 * reach)].find(' ').unwrap_or(0);
    let earliest = at(middle - 3 * reach);
    let start = part[earliest..before].rfind(' ').map_or(before, |space| earliest + space + 1);
    Some([bytes.start..bytes.start + end, bytes.start + start..bytes.end])
}
