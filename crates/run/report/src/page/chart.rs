//! The one style of chart that the page uses, drawn as inline SVG.

use std::ops::Range;

use minijinja::Value;
use plotters::prelude::*;

use crate::ReportError;

pub const GREY: RGBColor = RGBColor(0x9a, 0xa1, 0xac);
const GRID: RGBColor = RGBColor(0xe8, 0xea, 0xee);
const INK: RGBColor = RGBColor(0x55, 0x5d, 0x6b);

/// plotters rounds to whole pixels, so charts are drawn this much larger than they are shown.
const SCALE: u32 = 4;

/// Starts with Okabe and Ito's colours, which colour-blind readers can tell apart.
const PALETTE: [RGBColor; 10] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x22, 0x22, 0x22),
    RGBColor(0x6a, 0x3d, 0x9a),
    RGBColor(0x8c, 0x56, 0x2b),
    RGBColor(0x8f, 0x9a, 0x1e),
];

pub fn colour(place: usize) -> RGBColor {
    PALETTE[place % PALETTE.len()]
}

pub type Point = (f64, f64);

pub enum Mark {
    Line(Vec<Point>, RGBColor),
    /// A thin grey dashed line to read the others against.
    Guide([Point; 2]),
    Dot {
        at: Point,
        radius: f64,
        colour: RGBColor,
    },
}

pub struct Axis {
    title: &'static str,
    range: Range<f64>,
    is_count: bool,
}

impl Axis {
    pub fn unit(title: &'static str) -> Self {
        Self { title, range: 0.0..1.0, is_count: false }
    }

    /// For things numbered from 1 to `last`.
    pub fn count(title: &'static str, last: usize) -> Self {
        Self { title, range: 0.5..last as f64 + 0.5, is_count: true }
    }

    /// A little wider than the values, of which there must be a finite one.
    pub fn around(title: &'static str, values: impl Iterator<Item = f64> + Clone) -> Self {
        let low = values.clone().fold(f64::INFINITY, f64::min);
        let high = values.fold(f64::NEG_INFINITY, f64::max);
        let margin = (0.08 * (high - low)).max(0.01 * high.abs()).max(0.01);
        Self { title, range: low - margin..high + margin, is_count: false }
    }

    fn label(&self, value: f64) -> String {
        if self.is_count && (value - value.round()).abs() > 1e-6 {
            return String::new();
        }
        // Rounded, because ticks are sums of inexact steps; adding 0 turns -0 into 0.
        ((value * 1e4).round() / 1e4 + 0.0).to_string()
    }
}

pub fn draw(
    (width, height): (u32, u32),
    x: Axis,
    y: Axis,
    marks: Vec<Mark>,
) -> Result<Value, ReportError> {
    let mut svg = String::new();
    {
        let size = (width * SCALE, height * SCALE);
        let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin_top(10 * SCALE)
            .margin_right(12 * SCALE)
            .x_label_area_size(42 * SCALE)
            .y_label_area_size(56 * SCALE)
            .build_cartesian_2d(x.range.clone(), y.range.clone())?;
        chart
            .configure_mesh()
            .x_desc(x.title)
            .y_desc(y.title)
            .x_labels(if x.is_count { 10 } else { 6 })
            .y_labels(6)
            .x_label_formatter(&|&value| x.label(value))
            .y_label_formatter(&|&value| y.label(value))
            .label_style(("sans-serif", 16 * SCALE).into_font().color(&INK))
            .set_all_tick_mark_size(4 * SCALE)
            .max_light_lines(0)
            .bold_line_style(GRID.stroke_width(SCALE))
            .axis_style(TRANSPARENT)
            .draw()?;
        for mark in marks {
            match mark {
                Mark::Line(points, colour) => {
                    chart.draw_series(LineSeries::new(points, colour.stroke_width(2 * SCALE)))?
                }
                Mark::Guide(ends) => {
                    let style = GREY.stroke_width(SCALE);
                    chart.draw_series(DashedLineSeries::new(ends, 5 * SCALE, 4 * SCALE, style))?
                }
                Mark::Dot { at, radius, colour } => chart.draw_series([Circle::new(
                    at,
                    radius * f64::from(SCALE),
                    colour.filled(),
                )])?,
            };
        }
        area.present()?;
    }
    Ok(Value::from_safe_string(svg))
}
