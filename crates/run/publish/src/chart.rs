//! The one style of chart that the pages use.

use std::fmt;

use minijinja::{HtmlEscape, Value};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::{Axis, Colour, PublishError, legend};

/// plotters rounds to whole pixels, so charts are drawn this much larger than they are shown.
const SCALE: u32 = 4;
const MOST_TICKS: usize = 50;

pub type Point = (f64, f64);

pub enum Mark {
    Line(Vec<Point>, Colour),
    /// A thin grey dashed line to read the others against.
    Guide([Point; 2]),
    Dot {
        at: Point,
        radius: f64,
        colour: Colour,
    },
    /// A rectangle between two opposite corners.
    Bar([Point; 2], Colour),
    /// A letter or two in a disc, just above a point.
    Badge(Point, String),
}

pub struct Chart {
    /// For screen readers and viewers of the file. It is not drawn.
    pub title: String,
    /// In pixels. The legend adds to the height.
    pub size: (u32, u32),
    pub x: Axis,
    pub y: Axis,
    /// Later ones lie on top.
    pub marks: Vec<Mark>,
    pub legend: Vec<(String, Colour)>,
}

/// A whole SVG document, to be saved as it is displayed or given to a template as a [`Value`].
#[derive(Clone, Debug)]
pub struct Svg(String);

impl fmt::Display for Svg {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl From<Svg> for Value {
    fn from(svg: Svg) -> Self {
        Self::from_safe_string(svg.0)
    }
}

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

impl Chart {
    pub fn draw(&self) -> Result<Svg, PublishError> {
        let (width, plot_height) = self.size;
        let legend = legend::rows(&self.legend, width);
        let height = plot_height + legend.len() as u32 * legend::ROW_HEIGHT;
        let (inner_width, inner_height) = (width * SCALE, height * SCALE);
        let mut drawn = String::new();
        {
            let area = SVGBackend::with_string(&mut drawn, (inner_width, inner_height));
            let area = area.into_drawing_area();
            area.fill(&WHITE)?;
            let (above, below) = area.split_vertically(plot_height * SCALE);
            self.plot(&above)?;
            draw_legend(&below, &legend)?;
            area.present()?;
        }
        // Our own root element gives the size as shown.
        let (_, content) = drawn.split_once('>').expect("plotters opens a root element");
        let svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{width}\" \
             height=\"{height}\" viewBox=\"0 0 {inner_width} {inner_height}\" \
             stroke-linejoin=\"round\"><title>{}</title>{content}",
            HtmlEscape(&self.title)
        );
        // XML has no way to write the other control characters, which a name may hold.
        Ok(Svg(svg.replace(|letter: char| letter.is_control() && letter != '\n', " ")))
    }

    fn plot(&self, area: &Area) -> Result<(), PublishError> {
        let title_room = |axis: &Axis| if axis.title.is_empty() { 0 } else { 20 };
        let tick_width = legend::text_width(self.y.longest_tick()).max(22);
        let mut chart = ChartBuilder::on(area)
            .margin_top(10 * SCALE)
            .margin_right(18 * SCALE)
            .x_label_area_size((24 + title_room(&self.x)) * SCALE)
            .y_label_area_size((tick_width + 16 + title_room(&self.y)) * SCALE)
            .build_cartesian_2d(self.x.clone(), self.y.clone())?;
        chart
            .configure_mesh()
            .x_desc(&self.x.title)
            .y_desc(&self.y.title)
            .x_labels(MOST_TICKS)
            .y_labels(MOST_TICKS)
            .label_style(font(Colour::INK.rgb()))
            .set_all_tick_mark_size(4 * SCALE)
            .max_light_lines(0)
            .bold_line_style(Colour::GRID.rgb().stroke_width(SCALE))
            .axis_style(TRANSPARENT)
            .draw()?;
        for mark in &self.marks {
            match mark {
                Mark::Line(points, colour) => {
                    let style = colour.rgb().stroke_width(2 * SCALE);
                    chart.draw_series(LineSeries::new(points.iter().copied(), style))?
                }
                &Mark::Guide(ends) => {
                    let style = Colour::GREY.rgb().stroke_width(SCALE);
                    chart.draw_series(DashedLineSeries::new(ends, 5 * SCALE, 4 * SCALE, style))?
                }
                &Mark::Dot { at, radius, colour } => {
                    let radius = radius * f64::from(SCALE);
                    chart.draw_series([Circle::new(at, radius, colour.rgb().filled())])?
                }
                &Mark::Bar(corners, colour) => {
                    chart.draw_series([Rectangle::new(corners, colour.rgb().filled())])?
                }
                Mark::Badge(at, text) => {
                    let centre = (0, -12 * SCALE as i32);
                    let disc = Circle::new(centre, 9 * SCALE, Colour::INK.rgb().filled());
                    let style = font(WHITE).pos(Pos::new(HPos::Center, VPos::Center));
                    let text = Text::new(text.clone(), centre, style);
                    chart.draw_series([EmptyElement::at(*at) + disc + text])?
                }
            };
        }
        Ok(())
    }
}

fn draw_legend(area: &Area, rows: &[Vec<legend::Entry>]) -> Result<(), PublishError> {
    let style = font(Colour::INK.rgb()).pos(Pos::new(HPos::Left, VPos::Center));
    for (above, row) in (0..).zip(rows) {
        let middle = above * legend::ROW_HEIGHT + legend::ROW_HEIGHT / 2;
        let at = |left: u32| ((left * SCALE) as i32, (middle * SCALE) as i32);
        for entry in row {
            area.draw(&Circle::new(at(entry.left + 5), 5 * SCALE, entry.colour.rgb().filled()))?;
            area.draw_text(&entry.name, &style, at(entry.left + legend::KEY_WIDTH))?;
        }
    }
    Ok(())
}

fn font(colour: RGBColor) -> TextStyle<'static> {
    ("sans-serif", 16 * SCALE).into_font().color(&colour)
}
