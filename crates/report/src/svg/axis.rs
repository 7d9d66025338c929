//! The mapping from data values to axis positions, and the selection of ticks.

use super::font::Font;
use crate::extent::{Extent, is_drawable};
use crate::figure::plot::Scale;
use crate::number_format::Notation;

/// A scale with a fixed range.
pub(super) struct AxisScale {
    /// The range, as base-10 logarithms if `is_log`.
    range: Extent,
    is_log: bool,
    has_integer_ticks: bool,
}

pub(super) struct Tick {
    /// The position, from 0 at the start of the axis to 1 at its end.
    pub(super) fraction: f64,
    pub(super) label: String,
}

impl AxisScale {
    /// Creates a scale with a margin around `data`, which must be non-empty, and positive if `scale`
    /// is logarithmic.
    pub(super) fn from_data(data: Extent, scale: &Scale) -> Self {
        let range = match *scale {
            Scale::Categorical(ref names) => return Self::linear(names.len() as f64 - 0.5, -0.5),
            Scale::LinearIncluding(low, high) => {
                let limits = [low, high].into_iter().filter(|&limit| is_drawable(limit));
                limits.fold(data, Extent::extend_to)
            }
            Scale::Log => Extent { min: data.min.log10(), max: data.max.log10() },
            Scale::Linear | Scale::Integer => data,
        };
        let magnitude = range.min.abs().max(range.max.abs());
        let margin = match *scale {
            _ if magnitude < 1e-290 => 1.0,
            Scale::Integer if range.length() < 1.0 && magnitude < 1e12 => 1.0,
            // Values that differ only by rounding error are treated as constant.
            _ if range.length() <= 1e-12 * magnitude => 0.1 * magnitude,
            Scale::LinearIncluding(..) => 0.025 * range.length(),
            _ => 0.05 * range.length(),
        };
        Self {
            range: Extent { min: range.min - margin, max: range.max + margin },
            is_log: *scale == Scale::Log,
            has_integer_ticks: *scale == Scale::Integer,
        }
    }

    /// Creates a linear scale from `start` to `end`, without a margin.
    pub(super) fn linear(start: f64, end: f64) -> Self {
        Self { range: Extent { min: start, max: end }, is_log: false, has_integer_ticks: false }
    }

    pub(super) fn with_integer_ticks(self, has_integer_ticks: bool) -> Self {
        Self { has_integer_ticks, ..self }
    }

    /// Maps `value` to its position along the axis, clamped to `0..=1`.
    pub(super) fn normalize(&self, value: f64) -> f64 {
        let value = if self.is_log { value.max(0.0).log10() } else { value };
        ((value - self.range.min) / self.range.length()).clamp(0.0, 1.0)
    }

    /// Selects ticks at least 30 pixels apart on an axis of `length` pixels.
    pub(super) fn select_ticks(&self, length: f64) -> Vec<Tick> {
        self.select_densest_ticks(length, |_| 30.0)
    }

    /// Selects ticks whose labels fit side by side on a horizontal axis of `length` pixels.
    pub(super) fn select_ticks_by_label_width(&self, length: f64) -> Vec<Tick> {
        self.select_densest_ticks(length, |label| {
            (Font::TICK.measure_width(label) + 16.0).max(38.0)
        })
    }

    /// Selects the smallest step of 1, 2 or 5 times a power of ten that leaves `min_spacing(label)`
    /// pixels between ticks.
    fn select_densest_ticks(&self, length: f64, min_spacing: impl Fn(&str) -> f64) -> Vec<Tick> {
        let mut min_exponent = (self.range.length() / 12.0).log10().floor() as i32;
        if self.is_log || self.has_integer_ticks {
            min_exponent = min_exponent.max(0);
        }
        let has_enough_spacing = |[previous, next]: &[Tick; 2]| {
            (next.fraction - previous.fraction) * length
                >= min_spacing(&previous.label).max(min_spacing(&next.label))
        };
        (min_exponent..min_exponent + 4)
            .flat_map(|exponent| [1, 2, 5].map(|mantissa| (mantissa, exponent)))
            .map(|(mantissa, exponent)| self.build_ticks(mantissa, exponent))
            .find(|ticks| ticks.array_windows().all(has_enough_spacing))
            .unwrap_or_default()
    }

    /// Builds a tick at each multiple of `mantissa` × 10^`exponent`.
    fn build_ticks(&self, mantissa: i32, exponent: i32) -> Vec<Tick> {
        let step = f64::from(mantissa) * 10f64.powf(exponent.into());
        let Extent { min, max } = self.range;
        let magnitude = min.abs().max(max.abs());
        let notation = if exponent >= 7 || !(1e-3..1e13).contains(&magnitude) {
            Notation::Scientific((magnitude.log10().floor() as i32 - exponent).max(0) as usize)
        } else {
            Notation::Fixed((-exponent).max(0) as usize)
        };
        let build_tick = |multiple: i64| {
            let value = multiple as f64 * step;
            let label = if self.is_log {
                format_power_of_ten(value as i32)
            } else {
                notation.format(value)
            };
            Tick { fraction: (value - min) / (max - min), label: label.replace('-', "−") }
        };
        // The tolerance keeps a tick that rounding error has moved just outside the range.
        ((min / step - 1e-9).ceil() as i64..=(max / step + 1e-9).floor() as i64)
            .map(build_tick)
            .collect()
    }
}

fn format_power_of_ten(exponent: i32) -> String {
    match exponent {
        -3..=4 => Notation::Fixed((-exponent).max(0) as usize).format(10f64.powi(exponent)),
        _ => format!("1e{exponent}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_numbers_at_every_magnitude() {
        for (min, max, scale, expected) in [
            (0.2, 0.7, Scale::LinearIncluding(0.0, 1.0), "0.0 0.2 0.4 0.6 0.8 1.0"),
            (-13.0, 27.0, Scale::Linear, "−15 −10 −5 0 5 10 15 20 25"),
            (1.0, 3.0, Scale::Integer, "1 2 3"),
            (0.0, 4e-9, Scale::Linear, "0 1e−9 2e−9 3e−9 4e−9"),
            (1e9, 3e9, Scale::Linear, "1.0e9 1.5e9 2.0e9 2.5e9 3.0e9"),
            (1.7e9, 1.7e9 + 10.0, Scale::Linear, "1,700,000,000 1,700,000,005 1,700,000,010"),
            (1e-4, 100.0, Scale::Log, "1e−4 0.001 0.01 0.1 1 10 100"),
            (0.0, 0.0, Scale::Linear, "−1.0 −0.5 0.0 0.5 1.0"),
        ] {
            let scale = AxisScale::from_data(Extent { min, max }, &scale);
            let ticks = scale.select_ticks_by_label_width(360.0);
            let labels: Vec<_> = ticks.into_iter().map(|tick| tick.label).collect();
            assert_eq!(labels.join(" "), expected);
        }
    }
}
