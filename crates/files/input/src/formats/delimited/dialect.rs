//! Finds a table's separator and quoting by trying each on its first rows.

use super::cells::{NO_SEPARATOR, Quoting};
use super::records::{Records, Strays};
use crate::error::{Place, Problem};
use crate::formats::header::{Header, SAMPLE_ROWS, is_empty};
use crate::options::{Format, ReadOptions};
use crate::text::Text;
use crate::{limits, names};

/// On a tie the earliest wins.
const SEPARATORS: [u8; 4] = [b'\t', b',', b';', b'|'];

pub struct Dialect {
    pub separator: u8,
    quoting: Quoting,
    pub header: Header,
    /// Whether the rows alone, without the file's name, show it to be a table.
    pub is_evident: bool,
    /// The share of the rows under the header that fit it.
    fit: f64,
    /// Whether a quote stands where no writer of quoted cells would put it.
    has_bare_quote: bool,
}

impl Dialect {
    pub fn detect(text: &Text, options: &ReadOptions) -> Result<Self, Problem> {
        let separators = match options.format {
            Some(Format::Tsv) => &SEPARATORS[..1],
            _ => &SEPARATORS[..],
        };
        let single = Self::best_quoting(text, NO_SEPARATOR, options)?;
        let mut best: Option<Self> = None;
        for separator in separators.iter().filter(|separator| text.rest().contains(separator)) {
            let dialect = Self::best_quoting(text, *separator, options)?;
            if dialect.beats_one_column(&single.header)
                && best.as_ref().is_none_or(|best| dialect.rank() > best.rank())
            {
                best = Some(dialect);
            }
        }
        Ok(best.unwrap_or(single))
    }

    pub fn records(&self) -> Records {
        let strays = match allows_bare_quotes(self.separator) {
            _ if names::are_scores(&self.header.names) => Strays::Unlikely,
            true => Strays::Literal,
            false => Strays::Doubted,
        };
        Records::new(self.separator, self.quoting).with_width(self.header.names.len(), strays)
    }

    pub fn name(&self) -> &'static str {
        match self.separator {
            b',' => "CSV",
            b'\t' => "TSV",
            b';' => "CSV with semicolons",
            b'|' => "CSV with pipes",
            _ => "CSV with one column",
        }
    }

    fn rank(&self) -> (bool, usize, f64, usize) {
        (self.header.names_text, self.header.known_names, self.fit, self.header.names.len())
    }

    /// A lone column of posts is full of commas, which split it unevenly.
    fn beats_one_column(&self, single: &Header) -> bool {
        let header = &self.header;
        if single.names_text && !header.names_text {
            // The lone name is a header, unless it is the title of a sound table.
            return header.known_names > 0 && header.names.len() > 1 && self.fit == 1.0;
        }
        if header.title_rows == 0 && header.rows_above_data == 1 {
            // `text;;` over `hola;;` is one column too, but the separators are not the post's.
            return header.names.len() > 1 || (header.names_text && header.names != single.names);
        }
        let needed = if header.names_text { 0.5 } else { 0.8 };
        header.names.len() > 1 && (self.fit >= needed || header.known_names > 1)
    }

    fn best_quoting(text: &Text, separator: u8, options: &ReadOptions) -> Result<Self, Problem> {
        let mut best = Self::attempt(text, separator, Quoting::Doubled, options)?;
        if best.fit < 1.0 && text.rest().contains(&b'\\') {
            let escaped = Self::attempt(text, separator, Quoting::Backslash, options)?;
            if escaped.fit > best.fit {
                best = escaped;
            }
        }
        if allows_bare_quotes(separator) && best.has_bare_quote {
            let literal = Self::attempt(text, separator, Quoting::None, options)?;
            if literal.fit >= best.fit && literal.header.names == best.header.names {
                best = literal;
            }
        }
        Ok(best)
    }

    fn attempt(
        text: &Text,
        separator: u8,
        quoting: Quoting,
        options: &ReadOptions,
    ) -> Result<Self, Problem> {
        let (mut head, mut records) = (text.head(), Records::new(separator, quoting));
        let (mut rows, mut sound) = (Vec::<Vec<String>>::new(), Vec::new());
        let mut has_bare_quote = false;
        while rows.len() < SAMPLE_ROWS {
            let Some(record) = records.next(&mut head, true)? else { break };
            if record.fault.is_some() || !is_empty(record.cells()) {
                let mut pieces = record.raw.split(|byte| *byte == separator);
                let is_bare = |piece: &[u8]| piece.contains(&b'"') && !piece.starts_with(b"\"");
                let is_split_plainly = pieces.clone().count() == record.cells().len();
                has_bare_quote |=
                    record.fault.is_some() || (is_split_plainly && pieces.any(is_bare));
                rows.push(record.cells().map(str::to_owned).collect());
                sound.push(record.fault.is_none());
            }
        }
        let header = Header::find(&rows, options);
        if header.names.len() > limits::COLUMNS && header.names_text {
            return Err(Problem::ManyColumns(Place::Line(header.rows_above_data as u64)));
        }
        let data = rows.iter().zip(sound).skip(header.rows_above_data);
        let fitting = data.clone().filter(|(row, sound)| *sound && header.fits(row)).count();
        let fit = if data.len() == 0 { 1.0 } else { fitting as f64 / data.len() as f64 };
        let is_evident = match header.known_names {
            _ if !header.names_text => false,
            1 if options.text_column.is_some() => true,
            1 => header.names.len() > 1 && header.title_rows == 0 && fit >= 0.9 && fitting > 0,
            _ => header.title_rows == 0 || fit >= 0.5,
        };
        Ok(Self { separator, quoting, header, is_evident, fit, has_bare_quote })
    }
}

/// Posts seldom hold tabs or pipes, so many programs write such tables with no quoting at all.
fn allows_bare_quotes(separator: u8) -> bool {
    matches!(separator, b'\t' | b'|' | NO_SEPARATOR)
}
