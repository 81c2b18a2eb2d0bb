//! The form in which each internal action and function is declared, once, for the compiler, the engine and the manual.

/// Where an action or function may stand, and who carries it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// Its result depends on its arguments alone.
    Pure,
    /// It reads or changes the agent, and may stand anywhere.
    Anywhere,
    /// It blocks, sends or ends goals, and may only be a step.
    Step,
    /// The compiler turns it into instructions, as it takes a formula.
    Compiled,
    /// It is `if`, `for`, `while`, a fork, a guarded block or a graph, as a term.
    Statement,
    /// The host carries it out, and no other agent can tell.
    Hosted,
    /// The host carries it out on what all agents share, which ends the turn.
    Shared,
}

/// An entry of the library.
#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    /// As written in a program.
    pub name: &'static str,
    /// The heading that it has in the manual.
    pub group: &'static str,
    /// The fewest arguments.
    pub least: u8,
    /// The most arguments, where 255 is any number.
    pub most: u8,
    /// Where it may stand.
    pub usage: Usage,
    /// What it reads, writes and needs.
    pub effects: super::Effects,
    /// Its arguments, for people.
    pub signature: &'static str,
    /// What it does.
    pub description: &'static str,
}

impl Declaration {
    /// Whether it takes this many arguments.
    #[inline]
    pub const fn accepts(&self, arity: usize) -> bool {
        arity >= self.least as usize && (arity <= self.most as usize || self.most == u8::MAX)
    }
}

macro_rules! declare {
    ($(#[$doc:meta])* pub enum $name:ident; $($group:literal {
        $($variant:ident $text:literal $least:literal $most:literal $usage:ident
            $(reads($($read:ident)*))? $(writes($($written:ident)*))? $(needs($($part:ident)*))?
            $signature:literal $description:literal;)*
    })*) => {
        numbered! { $(#[$doc])* pub enum $name { $($(#[doc = concat!("`", $text, "`")] $variant,)*)* } }

        impl $name {
            /// Its entry in the library.
            #[inline]
            pub const fn declaration(self) -> &'static $crate::image::Declaration {
                const TABLE: &[$crate::image::Declaration] = &[$($($crate::image::Declaration {
                    name: $text,
                    group: $group,
                    least: $least,
                    most: $most,
                    usage: $crate::image::Usage::$usage,
                    effects: $name::$variant.effects(),
                    signature: $signature,
                    description: $description,
                },)*)*];
                &TABLE[self as usize]
            }

            /// What it reads, writes and needs.
            #[inline]
            pub const fn effects(self) -> $crate::image::Effects {
                const EFFECTS: &[$crate::image::Effects] = &[$($(
                    $crate::image::effects::effects!([$($($read)*)?] [$($($written)*)?] [$($($part)*)?]),
                )*)*];
                EFFECTS[self as usize]
            }

            /// How many arguments it takes, and where it may stand. Unlike its entry, this brings no text with it.
            #[allow(dead_code, reason = "the compiler checks the calls of functions")]
            #[inline]
            pub(crate) fn form(self) -> (core::ops::RangeInclusive<usize>, $crate::image::Usage) {
                const FORMS: &[(u8, u8, $crate::image::Usage)] = &[$($(($least, $most, $crate::image::Usage::$usage),)*)*];
                let (least, most, usage) = FORMS[self as usize];
                (least.into()..=if most == u8::MAX { usize::MAX } else { most.into() }, usage)
            }
        }
    };
}
pub(super) use declare;
