//! Arithmetic in an image that has only integers. A result is the one that doubles give, or else a fault.

use super::{Number, Terms};
use crate::fault::{Fault, Result};
use crate::image::{Function, Section, Word, feature};
use crate::storage::Storage;
use crate::target::{REACH, part, reaches};

/// A result, if it is one that a word can hold.
fn held(result: Option<i32>) -> Result<Number> {
    result.map(i64::from).filter(|&value| Word::try_int(value).is_some()).map(Number::Whole).ok_or(Fault::Inexact)
}

pub(super) fn combine(function: Function, left: Number, right: Number) -> Result<Number> {
    let (x, y) = (left.whole() as i32, right.whole() as i32);
    held(match Function::among(function as u32, |it| REACH.has_function(it)).ok_or(Fault::WrongArguments)? {
        Function::Add => x.checked_add(y),
        Function::Subtract => x.checked_sub(y),
        Function::Multiply => x.checked_mul(y),
        Function::Divide => x.checked_div(y).filter(|quotient| quotient * y == x),
        Function::Div => Some(x.checked_div(y).ok_or(Fault::DivisionByZero)?),
        Function::Mod => x.checked_rem(y),
        Function::Power => x.checked_pow(y.unsigned_abs()).filter(|_| y >= 0 || x.abs() == 1),
        Function::Min => Some(x.min(y)),
        Function::Max => Some(x.max(y)),
        _ => return Err(Fault::WrongArguments),
    })
}

pub(super) fn transform(function: Function, operand: Number) -> Result<Number> {
    let x = operand.whole() as i32;
    held(match Function::among(function as u32, |it| REACH.has_function(it)).ok_or(Fault::WrongArguments)? {
        Function::Negate => Some(-x),
        Function::Abs => Some(x.abs()),
        Function::Round | Function::Floor | Function::Ceil => Some(x),
        Function::Sqrt => x.checked_isqrt().filter(|root| root * root == x),
        _ => None,
    })
}

/// A function of the numbers of a list, which are in order if it is the median.
pub(super) fn measure(function: Function, numbers: impl Iterator<Item = i32> + Clone) -> Result<Number> {
    let count = numbers.clone().count();
    let nth = |position| numbers.clone().nth(position).ok_or(Fault::WrongArguments);
    let sum = || numbers.clone().try_fold(0, i32::checked_add);
    let share = |sum: i32, count: i32| sum.checked_div(count).filter(|share| share * count == sum);
    held(match function {
        Function::Min => Some(numbers.clone().min().ok_or(Fault::WrongArguments)?),
        Function::Max => Some(numbers.clone().max().ok_or(Fault::WrongArguments)?),
        Function::Sum => sum(),
        Function::Median => share(nth(count / 2)? + nth((count - 1) / 2)?, 2),
        Function::StdDev => None,
        _ => sum().and_then(|sum| share(sum, count as i32)),
    })
}

impl<S: Storage> Terms<S> {
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn has_only_integers(&self) -> bool {
        !reaches(part::REALS) || self.image().section(Section::Features) & feature::INTEGERS != 0
    }

    /// Applies a function of two numbers.
    #[inline(always)]
    pub(crate) fn combine(&self, function: Function, left: Number, right: Number) -> Result<Number> {
        if self.has_only_integers() { combine(function, left, right) } else { left.combine(function, right) }
    }
}
