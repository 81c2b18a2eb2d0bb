//! The arithmetic operators and functions.

use super::declaration::declare;

declare! {
    /// An operator or function of arithmetic.
    pub enum Function;
    "Operators" {
        Add "+" 2 2 Pure "X + Y" "The sum.";
        Subtract "-" 2 2 Pure "X - Y" "The difference.";
        Multiply "*" 2 2 Pure "X * Y" "The product.";
        Divide "/" 2 2 Pure needs(REALS) "X / Y" "The quotient. Division by zero gives `Infinity` or `NaN`.";
        Div "div" 2 2 Pure "X div Y" "The whole quotient, after dropping the fraction of each side.";
        Mod "mod" 2 2 Pure "X mod Y" "The remainder, with the sign of `X`.";
        Power "**" 2 2 Pure needs(REALS) "X ** Y" "`X` to the power `Y`.";
        Negate "-" 1 1 Pure "-X" "The opposite.";
    }
    "Numbers" {
        Abs "math.abs" 1 1 Pure "X" "The absolute value.";
        Round "math.round" 1 1 Pure "X" "The nearest whole number; halves go up.";
        Floor "math.floor" 1 1 Pure "X" "The greatest whole number that is not above `X`.";
        Ceil "math.ceil" 1 1 Pure "X" "The least whole number that is not below `X`.";
        Sqrt "math.sqrt" 1 1 Pure needs(REALS) "X" "The square root.";
        Sin "math.sin" 1 1 Pure needs(REALS) "Radians" "The sine.";
        Cos "math.cos" 1 1 Pure needs(REALS) "Radians" "The cosine.";
        Tan "math.tan" 1 1 Pure needs(REALS) "Radians" "The tangent.";
        Asin "math.asin" 1 1 Pure needs(REALS) "X" "The arc sine, in radians.";
        Acos "math.acos" 1 1 Pure needs(REALS) "X" "The arc cosine, in radians.";
        Atan "math.atan" 1 1 Pure needs(REALS) "X" "The arc tangent, in radians.";
        Log "math.log" 1 1 Pure needs(REALS) "X" "The natural logarithm.";
        Pi "math.pi" 0 0 Pure needs(REALS) "" "The ratio of a circle's length to its diameter.";
        E "math.e" 0 0 Pure needs(REALS) "" "The base of the natural logarithm.";
    }
    "Lists" {
        Min "math.min" 1 2 Pure "X, Y or List" "The least number.";
        Max "math.max" 1 2 Pure "X, Y or List" "The greatest number.";
        Sum "math.sum" 1 1 Pure "List" "The sum of the numbers in the list.";
        Average "math.average" 1 1 Pure needs(REALS) "List" "The mean of the numbers in the list.";
        Mean "math.mean" 1 1 Pure needs(REALS) "List" "The same as `math.average`.";
        Median "math.median" 1 1 Pure needs(REALS) "List" "The middle number, or the mean of the middle two.";
        StdDev "math.std_dev" 1 1 Pure needs(REALS) "List" "The standard deviation of a sample.";
        Length ".length" 1 1 Pure "Items" "The length of a list, string or collection.";
        Count ".count" 1 1 Compiled "Formula" "The number of answers.";
    }
    "Chance and time" {
        Random "math.random" 0 1 Hosted reads(CHANCE) needs(REALS) "[Scale]" "A random number from 0 up to `Scale`, which is 1 if left out.";
        Time "system.time" 0 0 Hosted reads(CLOCK) needs(REALS) "" "The run's clock, in ticks.";
    }
}

impl Function {
    /// Whether it is written between or before its operands.
    pub const fn is_operator(self) -> bool {
        self as u8 <= Function::Negate as u8
    }
}
