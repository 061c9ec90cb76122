//! Line plots as SVG.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;

const HEIGHT: u32 = 380;
const CHART_WIDTH: u32 = 470;
const LEGEND_WIDTH: u32 = 190;
const INK: RGBColor = RGBColor(40, 48, 62);
const GRID: RGBColor = RGBColor(229, 232, 237);
const COLOURS: [RGBColor; 11] = [
    RGBColor(13, 110, 100),
    RGBColor(214, 96, 30),
    RGBColor(48, 104, 196),
    RGBColor(190, 52, 110),
    RGBColor(196, 154, 10),
    RGBColor(120, 84, 190),
    RGBColor(70, 170, 215),
    RGBColor(110, 160, 50),
    RGBColor(130, 86, 60),
    RGBColor(120, 128, 140),
    RGBColor(20, 24, 32),
];

/// Lines over shared axes, with a legend.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plot {
    /// What it shows.
    pub title: String,
    /// The horizontal axis's label.
    pub x_label: String,
    /// The vertical axis's label.
    pub y_label: String,
    /// Whether the horizontal axis is logarithmic.
    pub logarithmic_x: bool,
    /// The lines. The first is drawn boldest, and on top.
    pub series: Vec<Series>,
}

/// One line of a [`Plot`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Series {
    /// Its label in the legend.
    pub name: String,
    /// Its points as (x, y). Those that the axes cannot show are left out.
    pub points: Vec<(f64, f64)>,
    /// Whether it is dashed, as suits a figure that was quoted and not measured.
    pub dashed: bool,
}

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

impl Series {
    /// A solid line.
    pub fn new(name: impl Into<String>, points: Vec<(f64, f64)>) -> Self {
        Self {
            name: name.into(),
            points,
            dashed: false,
        }
    }
}

impl Plot {
    /// An empty plot with linear axes.
    pub fn new(
        title: impl Into<String>,
        x_label: impl Into<String>,
        y_label: impl Into<String>,
    ) -> Self {
        Self {
            title: title.into(),
            x_label: x_label.into(),
            y_label: y_label.into(),
            ..Self::default()
        }
    }

    /// An SVG document that needs no outside font or style.
    pub fn to_svg(&self) -> String {
        let mut svg = String::new();
        let page = SVGBackend::with_string(&mut svg, (CHART_WIDTH + LEGEND_WIDTH, HEIGHT));
        self.draw(page.into_drawing_area())
            .expect("drawing into a string cannot fail");
        svg
    }

    fn draw(&self, page: Area) -> Drawn {
        page.fill(&WHITE)?;
        page.draw_text(&self.title, &lettering(19).into_text_style(&page), (14, 12))?;
        let (chart, legend) = page.margin(42, 4, 4, 0).split_horizontally(CHART_WIDTH);
        self.draw_chart(&chart)?;
        self.draw_legend(&legend)?;
        page.present()
    }

    fn draw_chart(&self, area: &Area) -> Drawn {
        let place = |&(x, y): &(f64, f64)| {
            let placed = (if self.logarithmic_x { x.log10() } else { x }, y);
            // The bound also drops NaN, and keeps the width of an axis finite.
            (placed.0.abs() < 1e15 && placed.1.abs() < 1e15).then_some(placed)
        };
        let lines = self
            .series
            .iter()
            .map(|series| series.points.iter().filter_map(place).collect());
        let lines: Vec<Vec<(f64, f64)>> = lines.collect();
        let xs = extent(lines.iter().flatten().map(|point| point.0));
        let ys = extent(lines.iter().flatten().map(|point| point.1));
        let decades = (xs.end - xs.start) as usize + 2;
        let mut chart = ChartBuilder::on(area)
            .margin_right(10)
            .x_label_area_size(44)
            .y_label_area_size(58)
            .build_cartesian_2d(xs, ys)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .axis_style(INK.mix(0.35))
            .label_style(lettering(15))
            .axis_desc_style(lettering(16))
            .x_labels(if self.logarithmic_x { decades } else { 9 })
            .y_labels(9)
            .x_label_formatter(&|&x| tick_label(x, self.logarithmic_x))
            .y_label_formatter(&|&y| tick_label(y, false))
            .x_desc(&self.x_label)
            .y_desc(&self.y_label)
            .draw()?;
        for (index, (series, line)) in self.series.iter().zip(lines).enumerate().rev() {
            let pen = pen(index);
            if series.dashed {
                chart.draw_series(DashedLineSeries::new(line.clone(), 6, 4, pen))?;
            } else {
                chart.draw_series(LineSeries::new(line.clone(), pen))?;
            }
            chart.draw_series(line.into_iter().map(|point| marker(index, point)))?;
        }
        Ok(())
    }

    fn draw_legend(&self, area: &Area) -> Drawn {
        let step = (HEIGHT as usize - 56)
            .checked_div(self.series.len())
            .unwrap_or(0)
            .min(21);
        for (index, series) in self.series.iter().enumerate() {
            let y = (8 + index * step) as i32;
            let strokes: &[_] = if series.dashed {
                &[(2, 8), (18, 24)]
            } else {
                &[(2, 24)]
            };
            for &(from, to) in strokes {
                area.draw(&PathElement::new([(from, y), (to, y)], pen(index)))?;
            }
            area.draw(&marker(index, (13, y)))?;
            area.draw_text(
                &series.name,
                &lettering(15).into_text_style(area),
                (30, y - 5),
            )?;
        }
        Ok(())
    }
}

fn lettering(size: u32) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK)
}

fn pen(index: usize) -> ShapeStyle {
    COLOURS[index % COLOURS.len()].stroke_width(if index == 0 { 3 } else { 2 })
}

/// A dot, or a ring once the colours repeat.
fn marker<Point>(index: usize, at: Point) -> Circle<Point, u32> {
    let filled = index < COLOURS.len();
    Circle::new(
        at,
        if filled { 3 } else { 4 },
        ShapeStyle {
            filled,
            stroke_width: 1,
            ..pen(index)
        },
    )
}

fn tick_label(position: f64, logarithmic: bool) -> String {
    let value = if logarithmic {
        10_f64.powf(position)
    } else {
        position
    };
    let figures = if logarithmic { 1 } else { 5 };
    // Going through a few significant figures drops the noise of binary fractions.
    let rounded = format!("{value:.figures$e}").parse().unwrap_or(value);
    (rounded + 0.0).to_string()
}

/// The range of the values, with a little room at each end.
fn extent(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    let least = values.clone().reduce(f64::min).unwrap_or(0.0);
    let most = values.reduce(f64::max).unwrap_or(1.0);
    let span = (most - least).max(0.02 * most.abs()).max(1e-3);
    most - 1.03 * span..most + 0.03 * span
}
