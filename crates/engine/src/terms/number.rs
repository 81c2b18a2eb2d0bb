//! Numbers. A program sees only IEEE doubles; whole ones are kept as integers, which is faster and gives equal results.

use core::cmp::Ordering;
use core::fmt;

use crate::fault::{Fault, Result};
use crate::image::Function;
use crate::target::{REACH, part, reaches};

/// Up to here every integer is a double.
pub(crate) const EXACT: i64 = 1 << 53;

/// A number of the language.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// A whole number no larger than 2^53.
    Whole(i64),
    /// Any other.
    Real(f64),
}

impl From<f64> for Number {
    #[inline]
    fn from(value: f64) -> Self {
        let whole = value as i64;
        if whole as f64 == value && (-EXACT..=EXACT).contains(&whole) {
            Number::Whole(whole)
        } else {
            Number::Real(value)
        }
    }
}

impl From<i64> for Number {
    #[inline]
    fn from(value: i64) -> Self {
        if !reaches(part::REALS) || (-EXACT..=EXACT).contains(&value) {
            Number::Whole(value)
        } else {
            Number::from(value as f64)
        }
    }
}

impl Number {
    /// As a double.
    #[inline]
    pub fn real(self) -> f64 {
        match self {
            Number::Whole(value) => value as f64,
            Number::Real(value) => value,
        }
    }

    /// Without its fraction, and within 64 bits.
    #[inline]
    pub fn whole(self) -> i64 {
        match self {
            Number::Whole(value) => value,
            Number::Real(value) if reaches(part::REALS) => value as i64,
            Number::Real(_) => 0,
        }
    }

    /// A total order, in which `NaN` is the greatest number.
    #[inline]
    pub(crate) fn order(self, other: Number) -> Ordering {
        if !reaches(part::REALS) || matches!((self, other), (Number::Whole(_), Number::Whole(_))) {
            return self.whole().cmp(&other.whole());
        }
        let (left, right) = (self.real(), other.real());
        left.partial_cmp(&right).unwrap_or_else(|| left.is_nan().cmp(&right.is_nan()))
    }

    /// Applies a function of two numbers.
    #[inline(always)]
    pub(crate) fn combine(self, function: Function, other: Number) -> Result<Number> {
        if let (Number::Whole(left), Number::Whole(right)) = (self, other)
            && let Some(exact) = combine_wholes(function, left, right, EXACT)
        {
            return Ok(Number::Whole(exact));
        }
        combine_reals(function, self.real(), other.real()).map(Number::from)
    }

    /// Applies a function of one number.
    pub(crate) fn transform(self, function: Function) -> Result<Number> {
        let x = self.real();
        Ok(Number::from(
            match Function::among(function as u32, |it| REACH.has_function(it)).ok_or(Fault::WrongArguments)? {
                Function::Negate => -x,
                Function::Abs => libm::fabs(x),
                Function::Round => libm::floor(x) + f64::from(x - libm::floor(x) >= 0.5),
                Function::Floor => libm::floor(x),
                Function::Ceil => libm::ceil(x),
                Function::Sqrt => libm::sqrt(x),
                Function::Sin => libm::sin(x),
                Function::Cos => libm::cos(x),
                Function::Tan => libm::tan(x),
                Function::Asin => libm::asin(x),
                Function::Acos => libm::acos(x),
                Function::Atan => libm::atan(x),
                Function::Log => libm::log(x),
                _ => return Err(Fault::WrongArguments),
            },
        ))
    }
}

/// The result of a function of two whole numbers, where integer arithmetic gives it and it is within a size.
#[inline(always)]
pub(crate) fn combine_wholes(function: Function, left: i64, right: i64, largest: i64) -> Option<i64> {
    // Tests in a row cost less here than a jump through a table.
    let exact = if matches!(function, Function::Add | Function::Subtract) {
        if function == Function::Add { left + right } else { left - right }
    } else if function == Function::Multiply {
        left.checked_mul(right)?
    } else if let (Ok(left), Ok(right @ 1..)) = (u32::try_from(left), u32::try_from(right)) {
        let (quotient, remainder) = (left / right, left % right);
        (if function == Function::Mod { remainder } else { (function == Function::Div).then_some(quotient)? }).into()
    } else if function == Function::Mod {
        left.checked_rem(right)?
    } else {
        (function == Function::Div).then(|| left.checked_div(right))??
    };
    (exact.unsigned_abs() <= largest as u64).then_some(exact)
}

fn combine_reals(function: Function, x: f64, y: f64) -> Result<f64> {
    Ok(match Function::among(function as u32, |it| REACH.has_function(it)).ok_or(Fault::WrongArguments)? {
        Function::Add => x + y,
        Function::Subtract => x - y,
        Function::Multiply => x * y,
        Function::Divide => x / y,
        Function::Div if libm::trunc(y) == 0.0 => return Err(Fault::DivisionByZero),
        Function::Div => libm::trunc(libm::trunc(x) / libm::trunc(y)),
        Function::Mod => libm::fmod(x, y),
        Function::Power => libm::pow(x, y),
        Function::Min => x.min(y),
        Function::Max => x.max(y),
        _ => return Err(Fault::WrongArguments),
    })
}

/// Jason's notation: whole numbers without a fraction, and others as Java prints a double.
impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = match *self {
            _ if !reaches(part::REALS) => return fmt::Display::fmt(&(self.whole() as i32), out),
            Number::Whole(value) => return fmt::Display::fmt(&value, out),
            Number::Real(value) => value,
        };
        let size = libm::fabs(value);
        if value.is_nan() {
            out.write_str("NaN")
        } else if value.is_infinite() {
            out.write_str(if value < 0.0 { "-Infinity" } else { "Infinity" })
        } else if libm::trunc(value) == value && size < i64::MAX as f64 {
            write!(out, "{}", value as i64)
        } else if (1e-3..1e7).contains(&size) {
            write!(out, "{value}")
        } else {
            fmt::write(&mut WithPoint { out, has_point: false }, format_args!("{value:E}"))
        }
    }
}

/// Turns `1E19` into `1.0E19`.
struct WithPoint<'a, 'b> {
    out: &'a mut fmt::Formatter<'b>,
    has_point: bool,
}

impl fmt::Write for WithPoint<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|character| {
            self.has_point |= character == '.';
            if character == 'E' && !self.has_point {
                self.out.write_str(".0")?;
            }
            self.out.write_char(character)
        })
    }
}
