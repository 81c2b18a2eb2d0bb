//! Java's format strings, as `.printf` takes them: `%[index$][flags][width][.precision]conversion`.

use std::sync::LazyLock;

use conatus_engine::Number;
use regex_lite::{Captures, Regex};

/// Widths and precisions have at most four digits, so no format can ask for a huge text.
static FIELD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"%(?:(\d{1,4})\$)?([-+ 0,(#]*)(\d{1,4})?(?:\.(\d{1,4}))?(.?)").expect("the expression is well formed")
});

pub(super) enum Value {
    Number(Number),
    Text(String),
}

pub(super) fn format(template: &str, values: &[Value]) -> Result<String, String> {
    let (mut text, mut end, mut unnumbered) = (String::new(), 0, values.iter());
    for field in FIELD.captures_iter(template) {
        let whole = field.get(0).map_or(end..end, |found| found.range());
        text.push_str(&template[end..whole.start]);
        end = whole.end;
        match &field[5] {
            "%" => text.push('%'),
            "n" => text.push('\n'),
            _ => {
                let value =
                    number(&field, 1).map_or_else(|| unnumbered.next(), |index| values.get(index.checked_sub(1)?));
                let value = value.ok_or_else(|| format!("there is no argument for {}", &field[0]))?;
                text.push_str(
                    &convert(&field, value).ok_or_else(|| format!("{} cannot show its argument", &field[0]))?,
                );
            }
        }
    }
    Ok(text + &template[end..])
}

fn number(field: &Captures<'_>, group: usize) -> Option<usize> {
    field.get(group)?.as_str().parse().ok()
}

fn convert(field: &Captures<'_>, value: &Value) -> Option<String> {
    let (flags, width, precision) = (&field[2], number(field, 3).unwrap_or(0), number(field, 4));
    let text = match (&*field[5].to_ascii_lowercase(), value) {
        ("s", Value::Text(text)) => text.chars().take(precision.unwrap_or(usize::MAX)).collect(),
        // Jason hands Java every number as a double.
        ("s", Value::Number(Number::Whole(whole))) if whole.abs() < 10_000_000 => format!("{whole}.0"),
        ("s", Value::Number(number)) => number.to_string(),
        ("b", value) => (!matches!(value, Value::Text(text) if text == "false")).to_string(),
        ("x", Value::Number(Number::Whole(whole))) => format!("{whole:x}"),
        ("d" | "f" | "e", Value::Number(number)) if !number.real().is_finite() => number.to_string(),
        ("d", Value::Number(number)) => signed(number.real(), fixed(number.real().trunc(), 0, flags), flags, width),
        ("f", Value::Number(number)) => {
            signed(number.real(), fixed(number.real(), precision.unwrap_or(6), flags), flags, width)
        }
        ("e", Value::Number(number)) => {
            signed(number.real(), scientific(number.real(), precision.unwrap_or(6)), flags, width)
        }
        _ => return None,
    };
    let text = if field[5].starts_with(char::is_uppercase) { text.to_uppercase() } else { text };
    Some(if flags.contains('-') { format!("{text:<width$}") } else { format!("{text:>width$}") })
}

fn signed(value: f64, digits: String, flags: &str, width: usize) -> String {
    let sign = if value < 0.0 { Some('-') } else { flags.chars().find(|flag| matches!(flag, '+' | ' ')) };
    let width = if flags.contains('0') { width.saturating_sub(sign.iter().len()) } else { 0 };
    format!("{}{digits:0>width$}", String::from_iter(sign))
}

/// The shortest digits of a number's size, and how many of them stand before the point.
fn digits_of(value: f64) -> (Vec<u8>, isize) {
    let text = format!("{:e}", value.abs());
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (digits.bytes().filter(u8::is_ascii_digit).collect(), exponent.parse().unwrap_or(0) + 1)
}

/// Keeps `count` digits, and rounds halves up as Java does. A carry gives one digit more.
fn round(mut digits: Vec<u8>, count: usize) -> String {
    let rounds_up = digits.get(count).is_some_and(|&digit| digit >= b'5');
    digits.resize(count, b'0');
    if rounds_up {
        let nines = digits.iter().rev().take_while(|&&digit| digit == b'9').count();
        digits[count - nines..].fill(b'0');
        match (count - nines).checked_sub(1) {
            Some(last) => digits[last] += 1,
            None => digits.insert(0, b'1'),
        }
    }
    digits.into_iter().map(char::from).collect()
}

fn with_point(whole: &str, fraction: &str) -> String {
    if fraction.is_empty() { whole.to_owned() } else { format!("{whole}.{fraction}") }
}

fn fixed(value: f64, precision: usize, flags: &str) -> String {
    let (digits, point) = digits_of(value);
    let zeros = vec![b'0'; (1 - point).max(0) as usize];
    let digits = round([zeros, digits].concat(), point.max(1) as usize + precision);
    let (whole, fraction) = digits.split_at(digits.len() - precision);
    let separated = whole.char_indices().flat_map(|(index, digit)| {
        let starts_group = flags.contains(',') && index > 0 && (whole.len() - index).is_multiple_of(3);
        starts_group.then_some(',').into_iter().chain([digit])
    });
    with_point(&String::from_iter(separated), fraction)
}

fn scientific(value: f64, precision: usize) -> String {
    let (digits, point) = digits_of(value);
    let digits = round(digits, 1 + precision);
    let exponent = point - 1 + isize::from(digits.len() > 1 + precision);
    format!("{}e{exponent:+03}", with_point(&digits[..1], &digits[1..=precision]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn show(template: &str, number: f64) -> Result<String, String> {
        format(template, &[Value::Number(number.into())])
    }

    #[test]
    fn numbers_round_half_up_and_carry() {
        for (template, number, expected) in [
            ("%.1f", 0.25, "0.3"),
            ("%.2f", 0.004, "0.00"),
            ("%.2f", 0.005, "0.01"),
            ("%.1f", 99.96, "100.0"),
            ("%.1e", 9.96, "1.0e+01"),
            ("%.0e", 0.00025, "3e-04"),
            ("%07.2f", -3.5, "-003.50"),
            ("%,d", 1234567.9, "1,234,567"),
            ("%f", f64::INFINITY, "Infinity"),
        ] {
            assert_eq!(show(template, number).unwrap(), expected, "{template}");
        }
    }

    #[test]
    fn a_bad_field_is_named() {
        assert_eq!(show("%f %f", 1.0).unwrap_err(), "there is no argument for %f");
        assert_eq!(show("%q", 1.0).unwrap_err(), "%q cannot show its argument");
        assert_eq!(show("50%", 1.0).unwrap_err(), "% cannot show its argument");
    }
}
