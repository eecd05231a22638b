//! Reads intervals: `1 year 2 mons`, `3 days 04:05:06`, `2 hours ago`, the standard's `1-2` and `3 4:05`,
//! and ISO 8601's `P1Y2M3DT4H`.

use super::input::{clock, is_digits, is_gap};
use super::{DAY, HOUR, Interval, MINUTE, SECOND};

/// The parts so far. No unit may come twice.
#[derive(Default)]
struct Total {
    sum: Interval,
    units: Vec<Interval>,
}

impl Interval {
    pub fn parse(text: &str) -> Option<Interval> {
        Interval::parse_in(text, Interval::of_micros(SECOND))
    }

    /// A last number without a unit counts in `bare_unit`.
    pub fn parse_in(text: &str, bare_unit: Interval) -> Option<Interval> {
        match text.strip_prefix('P') {
            Some(designated) => iso_8601(designated),
            None => in_words(&text.to_ascii_lowercase(), bare_unit),
        }
    }
}

fn in_words(text: &str, bare_unit: Interval) -> Option<Interval> {
    let words = words(text);
    let (mut rest, is_past) = match words.as_slice() {
        [rest @ .., "ago"] => (rest, true),
        all => (all, false),
    };
    let mut total = Total::default();
    while let [word, later @ ..] = rest {
        rest = later;
        let unsigned = word.strip_prefix(['+', '-']).unwrap_or(word);
        let sign = if word.starts_with('-') { -1 } else { 1 };
        if word.contains(':') {
            let time = Interval::of_micros(clock(unsigned)? * i64::from(sign));
            let units = [HOUR, MINUTE, SECOND, 1000, 1].map(Interval::of_micros);
            total.add(time, &units)?;
        } else if let Some((years, months)) = unsigned.split_once('-') {
            let (years, months): (i32, i32) = (years.parse().ok()?, months.parse().ok()?);
            if !(0..12).contains(&months) {
                return None;
            }
            let months = years.checked_mul(12)?.checked_add(months)? * sign;
            total.add(Interval::new(months, 0, 0), &[Interval::unit("month")?])?;
        } else {
            let unit = match later {
                [] => bare_unit,
                [next, ..] if next.contains(':') => Interval::unit("day")?,
                [name, after @ ..] => {
                    rest = after;
                    Interval::unit(name)?
                }
            };
            total.add(amount_of(word, unit)?, &[unit])?;
        }
    }
    if total.units.is_empty() {
        return None;
    }
    if is_past {
        total.sum.checked_neg()
    } else {
        Some(total.sum)
    }
}

/// Cuts at spaces, and between a number and its unit: `1h30m` is four words.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for mut rest in text.split(is_gap) {
        while !rest.is_empty() {
            let is_name = rest.starts_with(char::is_alphabetic);
            let end = rest
                .find(|c: char| c.is_alphabetic() != is_name)
                .unwrap_or(rest.len());
            words.push(&rest[..end]);
            rest = &rest[end..];
        }
    }
    words
}

fn iso_8601(text: &str) -> Option<Interval> {
    let (date, time) = text.split_once('T').unwrap_or((text, ""));
    let mut sum = Interval::default();
    for (part, is_time) in [(date, false), (time, true)] {
        for field in part.split_inclusive(|c: char| c.is_ascii_uppercase()) {
            let (amount, letter) = field.split_at_checked(field.len() - 1)?;
            let unit = match (letter, is_time) {
                ("Y", false) => "year",
                ("M", false) => "month",
                ("W", false) => "week",
                ("D", false) => "day",
                ("H", true) => "hour",
                ("M", true) => "minute",
                ("S", true) => "second",
                _ => return None,
            };
            sum = sum.checked_add(amount_of(amount, Interval::unit(unit)?)?)?;
        }
    }
    if text.is_empty() { None } else { Some(sum) }
}

/// A fraction of a year is rounded to months. Smaller units spill into days and time.
fn amount_of(number: &str, unit: Interval) -> Option<Interval> {
    let unsigned = number.strip_prefix(['+', '-']).unwrap_or(number);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    if unsigned != "." && !is_digits(&[whole, fraction].concat()) {
        return None;
    }
    let whole: i64 = format!("0{whole}").parse().ok()?;
    let fraction: f64 = format!("0.{fraction}").parse().ok()?;
    let times = |part: i32| i32::try_from(whole.checked_mul(part.into())?).ok();
    let of_whole = Interval {
        months: times(unit.months)?,
        days: times(unit.days)?,
        micros: whole.checked_mul(unit.micros)?,
    };
    let of_fraction = if unit.months >= 12 {
        let months = (fraction * f64::from(unit.months / 12) * 12.0).round_ties_even() as i32;
        Interval::new(months, 0, 0)
    } else {
        let days = fraction * f64::from(30 * unit.months + unit.days);
        let micros = days.fract() * DAY as f64 + fraction * unit.micros as f64;
        let micros = micros as i64 + i64::from(micros.fract() > 0.5);
        Interval::new(0, days as i32, micros)
    };
    let amount = of_whole.checked_add(of_fraction)?;
    if number.starts_with('-') {
        amount.checked_neg()
    } else {
        Some(amount)
    }
}

impl Total {
    fn add(&mut self, amount: Interval, units: &[Interval]) -> Option<()> {
        if units.iter().any(|unit| self.units.contains(unit)) {
            return None;
        }
        self.units.extend(units);
        self.sum = self.sum.checked_add(amount)?;
        Some(())
    }
}
