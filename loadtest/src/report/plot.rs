//! Line plots as SVG. The browser renders the text, so no font is needed here.

use plotters::prelude::*;

use crate::incidents::Stall;

const PLOT_SIZE_PIXELS: (u32, u32) = (880, 260);
const LABEL_COLOR: RGBColor = RGBColor(0x5b, 0x64, 0x72);
const GRID_COLOR: RGBColor = RGBColor(0xe6, 0xe9, 0xee);
const STALL_FILL: RGBColor = RGBColor(0xfb, 0xdf, 0xdd);

/// One named, coloured series of points in a plot.
pub(super) struct Line {
    pub(super) name: &'static str,
    pub(super) color: RGBColor,
    /// The (x, y) points. A y that is NaN leaves a gap in the line.
    pub(super) points: Vec<(f64, f64)>,
}

/// A plot's horizontal axis, which starts at zero.
pub(super) enum Axis<'a> {
    /// A time axis, with the run's length in seconds and the stalls to shade.
    Time(f64, &'a [Stall]),
    /// An axis of moves per second, with the highest rate to show.
    Load(f64),
}

/// Draws a line plot, and returns it as SVG markup.
pub(super) fn svg(lines: &[Line], axis: &Axis) -> String {
    let mut svg = String::new();
    draw_line_plot(&mut svg, lines, axis).expect("drawing into a string cannot fail");
    svg
}

fn draw_line_plot(svg: &mut String, lines: &[Line], axis: &Axis) -> anyhow::Result<()> {
    let (right, unit, stalls) = match *axis {
        Axis::Time(seconds, stalls) => (seconds, " s", stalls),
        Axis::Load(rate) => (rate * 1.02, "/s", &[][..]),
    };
    let values = lines.iter().flat_map(|line| &line.points).map(|&(_, value)| value);
    let top = values.fold(0.1, f64::max) * 1.1;
    let area = SVGBackend::with_string(svg, PLOT_SIZE_PIXELS).into_drawing_area();
    let mut chart = ChartBuilder::on(&area)
        .margin_top(10)
        .margin_right(30)
        .x_label_area_size(28)
        .y_label_area_size(60)
        .build_cartesian_2d(0.0..right, 0.0..top)?;
    chart
        .configure_mesh()
        .disable_x_mesh()
        .max_light_lines(0)
        .bold_line_style(GRID_COLOR)
        .axis_style(GRID_COLOR)
        .label_style(("sans-serif", 16, &LABEL_COLOR))
        .y_labels(6)
        .x_label_formatter(&|&value| format!("{}{unit}", round_tick(value)))
        .y_label_formatter(&|&value| round_tick(value).to_string())
        .draw()?;
    let corners = |it: &Stall| [(it.start_seconds, 0.0), (it.start_seconds + it.seconds, top)];
    chart.draw_series(
        stalls.iter().map(|stall| Rectangle::new(corners(stall), STALL_FILL.filled())),
    )?;
    for Line { color, points, .. } in lines {
        for unbroken in points.split(|(_, value)| value.is_nan()) {
            chart.draw_series(LineSeries::new(unbroken.iter().copied(), color.stroke_width(2)))?;
            if matches!(axis, Axis::Load(_)) || unbroken.len() == 1 {
                let dots = unbroken.iter().map(|&point| Circle::new(point, 4, color.filled()));
                chart.draw_series(dots)?;
            }
        }
    }
    Ok(area.present()?)
}

/// Rounds a tick's value, to hide floating-point error such as 0.30000000000000004.
fn round_tick(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_is_drawn_across_a_gap() {
        let strokes = |middle| {
            let points = Vec::from_iter(
                [0.0, 1.0, 2.0, 3.0, 4.0].into_iter().zip([1.0, 1.0, middle, 1.0, 1.0]),
            );
            let svg = svg(&[Line { name: "", color: RED, points }], &Axis::Time(4.0, &[]));
            svg.matches("#FF0000").count()
        };
        assert_eq!([1.0, f64::NAN].map(strokes), [1, 2]);
    }
}
