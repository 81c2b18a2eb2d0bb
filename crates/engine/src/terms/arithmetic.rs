//! Numbers as terms, and expressions that wait for an operand.

use super::{Number, Shape, Terms, integers};
use crate::fault::{Fault, Result};
use crate::image::{Function, Word};
use crate::storage::{Kind, Storage, header};
use crate::target::REACH;

impl Function {
    /// Whether, given one argument, it takes a list.
    fn measures(self) -> bool {
        (Function::Min as u8..=Function::Length as u8).contains(&(self as u8))
    }
}

impl<S: Storage> Terms<S> {
    /// A number as a term.
    #[inline(always)]
    pub fn number(&mut self, number: impl Into<Number>) -> Result<Word> {
        let number = number.into();
        if let Number::Whole(value) = number
            && let Some(small) = Word::try_int(value)
        {
            return Ok(small);
        }
        if self.has_only_integers() { Err(Fault::Inexact) } else { self.boxed_number(number.real()) }
    }

    fn boxed_number(&mut self, value: f64) -> Result<Word> {
        let bits = if value.is_nan() { f64::NAN } else { value }.to_bits();
        let object = self.heap.blank(Kind::Real, header::ALL_RAW, 2)?;
        self.heap.fields_mut(object).copy_from_slice(&[Word(bits as u32), Word((bits >> 32) as u32)]);
        Ok(object)
    }

    /// The number that a resolved term is.
    #[inline(always)]
    pub fn as_number(&self, term: Word) -> Option<Number> {
        match term.as_int() {
            Some(value) => Some(Number::Whole(value.into())),
            None if self.heap.is(term, Kind::Real) => {
                Some(Number::from_halves(self.heap.field(term, 0).0, self.heap.field(term, 1).0))
            }
            None => None,
        }
    }

    /// Applies a function to resolved terms. While one of them is free, the result is an expression.
    pub(crate) fn apply(&mut self, function: Function, arguments: &[Word]) -> Result<Word> {
        let waits = |&term: &Word| matches!(self.shape(term), Shape::Variable | Shape::Expression(_));
        if !arguments.iter().any(waits) {
            match self.calculate(function, arguments) {
                Ok(Some(result)) => return self.number(result),
                Err(fault) if !self.is_quoting => return Err(fault),
                _ => {}
            }
        }
        let expression = self.heap.blank(Kind::Expression, 0, 1 + arguments.len())?;
        self.heap.set_field(expression, 0, function.word());
        self.heap.fields_mut(expression)[1..].copy_from_slice(arguments);
        Ok(expression)
    }

    /// The value of a function, or none while a list that it takes has a free item.
    fn calculate(&mut self, function: Function, arguments: &[Word]) -> Result<Option<Number>> {
        let number = |term| self.as_number(term).ok_or(Fault::NotANumber);
        Ok(Some(match *arguments {
            [] if self.has_only_integers() => return Err(Fault::Inexact),
            [] if function == Function::Pi => core::f64::consts::PI.into(),
            [] => core::f64::consts::E.into(),
            [items] if REACH.functions >> Function::Min as u32 != 0 && function.measures() => {
                return self.walk(|terms, _| terms.measure(function, items));
            }
            [operand] if self.has_only_integers() => integers::transform(function, number(operand)?)?,
            [operand] => number(operand)?.transform(function)?,
            [left, right, ..] => self.combine(function, number(left)?, number(right)?)?,
        }))
    }

    /// The value of an expression, or the expression itself if it has none yet.
    #[inline(never)]
    pub(super) fn collapse(&mut self, expression: Word) -> Result<Word> {
        match self.walk(|terms, base| terms.evaluate(expression, base)) {
            Err(Fault::Limit(limit)) => Err(limit.into()),
            Ok(Some(value)) => Ok(value),
            Ok(None) | Err(_) => Ok(expression),
        }
    }

    /// Gives the error of a term that is an expression whose operands have arrived, as its written form would.
    pub(crate) fn check_arithmetic(&mut self, term: Word) -> Result<()> {
        let term = self.follow(term);
        if Kind::Expression.is_reached() && self.heap.is(term, Kind::Expression) {
            self.walk(|terms, base| terms.evaluate(term, base))?;
        }
        Ok(())
    }

    /// A task is an expression, and the value of its first operand once that is known.
    fn evaluate(&mut self, mut term: Word, base: usize) -> Result<Option<Word>> {
        loop {
            while self.heap.is(term, Kind::Expression) {
                self.visit(((self.stack_top - base) / 2) as u32)?;
                self.push([term.0, Word::NULL.0])?;
                term = self.follow(self.argument(term, 0));
            }
            loop {
                if term.is_variable() {
                    return Ok(None);
                }
                let Some([expression, first]) = self.pop(base).map(|task| task.map(Word)) else {
                    return Ok(Some(term));
                };
                if self.arity(expression) == 2 && first.is_null() {
                    self.push([expression.0, term.0])?;
                    term = self.follow(self.argument(expression, 1));
                    break;
                }
                let function = Function::of(self.functor(expression)).ok_or(Fault::NotANumber)?;
                let operands = [first, term];
                let Some(value) = self.calculate(function, &operands[usize::from(first.is_null())..])? else {
                    return Ok(None);
                };
                term = self.number(value)?;
            }
        }
    }

    /// The length of a resolved list, string or collection.
    pub(crate) fn length_of(&mut self, items: Word) -> Result<Option<usize>> {
        Ok(match self.shape(items) {
            Shape::List => Some(self.list_length(items)?),
            Shape::String => Some(self.text_of(items).encode_utf16().count()),
            Shape::Collection => Some(self.members(items).len()),
            _ => None,
        })
    }

    fn measure(&mut self, function: Function, items: Word) -> Result<Option<Number>> {
        if REACH.has_function(Function::Length) && function == Function::Length {
            return Ok(Some((self.length_of(items)?.ok_or(Fault::WrongArguments)? as i64).into()));
        }
        if self.shape(items) != Shape::List {
            return Err(Fault::WrongArguments);
        }
        let table = self.table_of(items)?;
        if self.heap.fields(table).iter().any(|item| item.is_variable()) {
            return Ok(None);
        }
        if REACH.has_function(Function::Median) && function == Function::Median {
            self.sort_table(table)?;
        }
        if self.has_only_integers() {
            return integers::measure(function, self.heap.fields(table).iter().filter_map(|item| item.as_int()))
                .map(Some);
        }
        let numbers = || self.heap.fields(table).iter().filter_map(|&item| self.as_number(item)).map(Number::real);
        let count = numbers().count();
        let mean = || numbers().sum::<f64>() / count as f64;
        let nth = |position| numbers().nth(position).ok_or(Fault::WrongArguments);
        Ok(Some(Number::from(match function {
            Function::Min => numbers().reduce(f64::min).ok_or(Fault::WrongArguments)?,
            Function::Max => numbers().reduce(f64::max).ok_or(Fault::WrongArguments)?,
            Function::Sum => numbers().sum(),
            Function::Median => (nth(count / 2)? + nth((count - 1) / 2)?) / 2.0,
            Function::StdDev => {
                let mean = mean();
                libm::sqrt(numbers().map(|x| (x - mean) * (x - mean)).sum::<f64>() / (count as f64 - 1.0))
            }
            _ => mean(),
        })))
    }
}

impl Number {
    #[inline]
    pub(crate) fn from_halves(low: u32, high: u32) -> Number {
        f64::from_bits(u64::from(high) << 32 | u64::from(low)).into()
    }
}
