//! The tree of an `.asl` file.
//!
//! Code is data in AgentSpeak, so formulas, expressions and quoted code are all [`Term`]s.
//! No tree from the parser nests deeper than [`MAX_NESTING`], so it is safe to walk by recursion.

pub use smol_str::SmolStr;

/// How deep terms, operators, blocks and sub-plans may nest in source text.
pub const MAX_NESTING: usize = 256;

/// A range of bytes in one source text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    /// The span of a range of bytes. Offsets beyond 4 GiB are clamped.
    pub fn new(start: usize, end: usize) -> Self {
        let clamp = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Self { start: clamp(start), end: clamp(end) }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Self {
        Self { start: self.start, end: last.end }
    }

    /// The same bytes, in a text that has so many more in front.
    pub fn after(self, offset: u32) -> Self {
        Self { start: self.start.saturating_add(offset), end: self.end.saturating_add(offset) }
    }

    /// The bytes as a range, for slicing the source text.
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A parsed `.asl` file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Source {
    /// The top-level items, in source order.
    pub items: Vec<Item>,
    /// Every comment, delimiters included, in source order.
    pub comments: Vec<Span>,
}

/// One top-level clause.
#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "most items are plans, so a box would save nothing")]
pub enum Item {
    /// `b(1).`
    Belief(Literal),
    /// `h :- b.`
    Rule(Rule),
    /// `!g.`
    Goal(Literal),
    /// `+!g : c <- a.`
    Plan(Plan),
    /// `{ include("f.asl") }`, or `{ begin d } .. { end }`.
    Directive(Directive),
    /// `action a : c <- e.`, `percept p.` or `event e <- f.`
    Law(Law),
}

/// A clause that says how a world behaves.
#[derive(Clone, Debug, PartialEq)]
pub struct Law {
    /// Its keywords.
    pub kind: LawKind,
    /// The action, the percept or the name of the event.
    pub head: Literal,
    /// The formula after `:` or `when`.
    pub condition: Option<Term>,
    /// The steps after `<-`.
    pub effects: Vec<Step>,
    /// Where it stands.
    pub span: Span,
}

/// The forms of a [`Law`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LawKind {
    /// `action`, which fails unless its condition holds.
    Action,
    /// `action .. when`, which waits until it does.
    BlockingAction,
    /// `percept`
    Percept,
    /// `event`
    Event,
}

/// A directive, with the items that it encloses.
#[derive(Clone, Debug, PartialEq)]
pub struct Directive {
    /// What stands between the braces, without `begin`.
    pub call: Literal,
    /// The items up to the matching `{ end }`, if it opened with `begin`.
    pub block: Option<Vec<Item>>,
    /// From the first brace to the last.
    pub span: Span,
}

/// A term, formula, expression or piece of quoted code.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// What it is.
    pub kind: TermKind,
    /// Where it stands, enclosing parentheses included.
    pub span: Span,
}

/// The forms of a [`Term`].
#[derive(Clone, Debug, PartialEq)]
pub enum TermKind {
    /// A number. The parser gives no sign: `-1` is [`UnaryOp::Minus`] applied to `1`.
    Number(f64),
    /// A string, with `\n` and `\"` decoded and all other escapes as written.
    String(SmolStr),
    /// An atom, variable, structure, internal action or function call; also `true` and `false`.
    Literal(Box<Literal>),
    /// `[a, b | T]`
    List(List),
    /// `not p`, `-X`, `+X`
    Unary(UnaryOp, Box<Term>),
    /// `a & b`, `X < Y`, `X + 1`
    Binary(BinaryOp, Box<Term>, Box<Term>),
    /// `{ a; !g }`, `{ +b }`, `{ }`
    Body(Vec<Step>),
    /// `{ +!g }`
    Trigger(Box<Trigger>),
    /// `{ @l +!g : c <- a }`
    Plan(Box<Plan>),
    /// `{ h :- b }`
    Rule(Box<Rule>),
}

/// `ns::~name(arguments)[annotations]`, of which only the name is needed.
#[derive(Clone, Debug, PartialEq)]
pub struct Literal {
    /// What stands before `::`. A bare `::p` has the atom `this_ns` here.
    pub namespace: Option<Name>,
    /// Whether it has the strong negation `~`.
    pub negated: bool,
    /// The functor, or the variable that stands for the whole literal.
    pub name: Name,
    /// Empty when there are no parentheses.
    pub arguments: Vec<Term>,
    /// The list after the arguments.
    pub annotations: Option<List>,
    /// Where it stands.
    pub span: Span,
}

/// A name as written: a quoted atom keeps its quotes, and `.print` its dot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Name {
    /// `abc`, `'Big city'`, `.print`, `math.abs`
    Atom(SmolStr),
    /// `X`, `_`, `_Name`, `_1`
    Variable(SmolStr),
}

impl Name {
    /// The name as written.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Atom(text) | Self::Variable(text) => text,
        }
    }
}

/// The contents of square brackets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct List {
    /// What stands before the bar.
    pub items: Vec<Term>,
    /// What stands after it.
    pub tail: Option<Box<Term>>,
}

/// A prefix operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    /// `not`
    Not,
    /// `-`
    Minus,
    /// `+`
    Plus,
}

/// An infix operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    /// `|`
    Or,
    /// `&`
    And,
    /// `<`
    Less,
    /// `<=`
    LessOrEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterOrEqual,
    /// `==`
    Equal,
    /// `\==`
    NotEqual,
    /// `=`
    Unify,
    /// `=..`
    Deconstruct,
    /// `+`
    Add,
    /// `-`
    Subtract,
    /// `*`
    Multiply,
    /// `/`
    Divide,
    /// `div`
    Div,
    /// `mod`
    Mod,
    /// `**`
    Power,
}

/// `head :- body` or `head -< body`
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// What the rule concludes.
    pub head: Literal,
    /// The formula that must hold.
    pub body: Term,
    /// Whether it has `-<`. A quoted rule never has.
    pub is_defeasible: bool,
    /// Where it stands.
    pub span: Span,
}

/// `@label trigger achieves formula : context <: goal_condition <- body. { sub-plans }`
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The label. `@[atomic]` has the empty atom as its name.
    pub label: Option<Literal>,
    /// The event that the plan handles.
    pub trigger: Trigger,
    /// The formula after `achieves`.
    pub achieves: Option<Term>,
    /// The formula after `:`.
    pub context: Option<Term>,
    /// The formula after `<:`.
    pub goal_condition: Option<Term>,
    /// The steps after `<-`.
    pub body: Vec<Step>,
    /// The plans that are visible only beneath this one.
    pub sub_plans: Vec<Plan>,
    /// Where it stands.
    pub span: Span,
}

/// `+!g`, `-b`, `^!g`
#[derive(Clone, Debug, PartialEq)]
pub struct Trigger {
    /// The first sign.
    pub operator: TriggerOp,
    /// The second sign, or its absence.
    pub target: TriggerTarget,
    /// The belief or goal.
    pub literal: Literal,
    /// Where it stands.
    pub span: Span,
}

/// The first sign of a trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TriggerOp {
    /// `+`
    Add,
    /// `-`
    Remove,
    /// `^`
    State,
}

/// What a trigger is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TriggerTarget {
    /// No second sign.
    Belief,
    /// `!`
    Achieve,
    /// `?`
    Test,
}

/// One step of a plan body.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// What it does.
    pub kind: StepKind,
    /// Where it stands.
    pub span: Span,
}

/// The forms of a [`Step`]. Parentheses round a sequence leave no node.
#[derive(Clone, Debug, PartialEq)]
pub enum StepKind {
    /// A term after an optional sign: an action, constraint, goal or belief change.
    Simple(StepOp, Term),
    /// `if (F) {..} elif (F) {..} else {..}`
    If {
        /// The `if` and then each `elif`, with its condition.
        branches: Vec<(Term, Vec<Step>)>,
        /// The `else` block.
        otherwise: Option<Vec<Step>>,
    },
    /// `for (F) {..}`
    For(Term, Vec<Step>),
    /// `while (F) {..}`
    While(Term, Vec<Step>),
    /// `a |&| b |&| c` or `a ||| b`, with a sequence for each branch.
    Fork(Join, Vec<Vec<Step>>),
    /// `preserve (F) {..}` or `maintain (F) {..}`
    Guard(Guard, Term, Vec<Step>),
    /// `graph { a -> b : step; .. }`. The first state named is the initial one.
    Graph(Vec<Transition>),
}

/// What happens when the condition of a block is lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guard {
    /// `preserve`: the block fails.
    Preserve,
    /// `maintain`: the block is suspended until the condition has been achieved again.
    Maintain,
}

/// `a, b -> c : step`
#[derive(Clone, Debug, PartialEq)]
pub struct Transition {
    /// The states before the arrow.
    pub inputs: Vec<State>,
    /// The states after it.
    pub outputs: Vec<State>,
    /// The one step, or the steps in braces.
    pub body: Vec<Step>,
    /// Where it stands.
    pub span: Span,
}

/// A mention of a state of a graph.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    /// An atom or a number, as written.
    pub name: SmolStr,
    /// Where it stands.
    pub span: Span,
}

/// The sign in front of a simple step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StepOp {
    /// None: an action, internal action, constraint or variable.
    Do,
    /// `!`
    Achieve,
    /// `!!`
    Spawn,
    /// `?`
    Test,
    /// `+`
    Add,
    /// `+<`
    AddFirst,
    /// `+>`
    AddLast,
    /// `++`
    AddDetached,
    /// `-`
    Remove,
    /// `--`
    RemoveDetached,
    /// `-+`
    Replace,
    /// `achieve`, before a formula.
    Establish,
}

/// When a fork continues.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Join {
    /// `|&|`: when every branch has finished.
    All,
    /// `|||`: when the first branch has finished.
    First,
}
