use std::fmt;

use plotters::style::RGBColor;

/// Red, green and blue. It is displayed as CSS writes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour(pub u8, pub u8, pub u8);

/// Starts with Okabe and Ito's colours, which colour-blind readers can tell apart.
const PALETTE: [Colour; 10] = [
    Colour(0x00, 0x72, 0xb2),
    Colour(0xd5, 0x5e, 0x00),
    Colour(0x00, 0x9e, 0x73),
    Colour(0xcc, 0x79, 0xa7),
    Colour(0xe6, 0x9f, 0x00),
    Colour(0x56, 0xb4, 0xe9),
    Colour(0x22, 0x22, 0x22),
    Colour(0x6a, 0x3d, 0x9a),
    Colour(0x8c, 0x56, 0x2b),
    Colour(0x8f, 0x9a, 0x1e),
];

impl Colour {
    /// The style sheet's `--accent`.
    pub const ACCENT: Self = Self(0xc2, 0x18, 0x5b);
    pub const GREY: Self = Self(0x9a, 0xa1, 0xac);
    pub const PALE: Self = Self(0xd3, 0xd7, 0xde);
    pub(crate) const GRID: Self = Self(0xe8, 0xea, 0xee);
    pub(crate) const INK: Self = Self(0x55, 0x5d, 0x6b);

    /// The colour of the series in this place.
    pub fn nth(place: usize) -> Self {
        PALETTE[place % PALETTE.len()]
    }

    pub(crate) fn rgb(self) -> RGBColor {
        RGBColor(self.0, self.1, self.2)
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }
}
