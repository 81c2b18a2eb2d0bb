//! The atoms that the engine itself refers to. They are the first symbols of every image, and are followed by the
//! names of the functions and then of the internal actions, so a symbol's number says which one it is.

use super::{Action, Function, Word};

macro_rules! names {
    ($($variant:ident $text:literal)*) => {
        numbered! {
            /// An atom that the engine knows.
            pub enum Name { $(#[doc = concat!("`", $text, "`")] $variant,)* }
        }

        impl Name {
            /// How it is written.
            pub const fn text(self) -> &'static str {
                match self { $(Name::$variant => $text,)* }
            }
        }
    };
}

// The connectives and relations come first: their numbers index the image's solvers.
// A name in braces is the functor of quoted code, and cannot be written in a program.
names! {
    And "&" Or "|" Not "not" Less "<" LessOrEqual "<=" Greater ">" GreaterOrEqual ">=" Equal "==" NotEqual "\\=="
    Unify "=" Deconstruct "=.."
    Plan "{plan}" Rule "{rule}" Trigger "{trigger}" Body "{body}" Step "{step}" EmptyBody "{}" Group "{group}"
    PerceptLaw "{percept}" EventLaw "{event}" ConditionLost "condition_lost" NotAchieved "not_achieved" GraphStuck "graph_stuck"
    Empty "" Anonymous "_" Unread "{unread}" True "true" False "false" Default "default" Source "source" Own "self" Percept "percept"
    Url "url" Atomic "atomic" Begin "begin" End "end" Priority "priority" ForkAll "and" ForkFirst "or"
    Tell "tell" Untell "untell" Achieve "achieve" Signal "signal" AskOne "askOne" AskAll "askAll" AskHow "askHow"
    KqmlReceived "kqml_received" Timeout "timeout"
    Error "error" ErrorMsg "error_msg" Code "code" CodeSrc "code_src" CodeLine "code_line"
    SelectOption "select__option" NoOption "no_option" NoRelevant "no_relevant" NoApplicable "no_applicable" TestGoalFailed "test_goal_failed"
    ConstraintFailed "constraint_failed" IaFailed "ia_failed" WrongArguments "wrong_arguments"
    InternalAction "internal_action" ActionFailed "action_failed" AskFailed "ask_failed"
    ReceiverNotFound "receiver_not_found" WaitTimeout "wait_timeout" DeadlineReached "deadline_reached"
    BodyVarWithoutValue "body_var_without_value" BodyVarNotLiteral "body_var_not_literal"
    ArithmeticError "arithmetic_error" LimitReached "limit_reached" HardDeadline "hard_deadline"
    State "state" Reason "reason" Pending "pending" Executing "executing" Waiting "waiting" Suspended "suspended"
    Resumed "resumed" Achieved "achieved" Failed "failed" Dropped "dropped" Finished "finished"
    Atom "atom" Literal "literal" List "list" Structure "structure" Number "number" String "string" Ground "ground"
    Free "free" PlanType "plan" RuleType "rule" Set "set" Map "map" Queue "queue"
    Running "running" Current "current" Intention "intention" Means "im" Wait "wait" Time "time"
    SuspendIa "suspend_ia" WaitingAsk "waiting_ask" Action "action" Fork "fork"
    GoalCondition "wait_goal_condition" ResumeIa "resume_ia" HasFailurePlan "has_failure_plan"
    DropByFailGoal "drop_by_fail_goal" NoEnvironment "noenv" AgentNotFound "agent_not_found"
    Yes "yes" No "no" Undecided "undecided" Unknown "unknown" Invalid "invalid"
    JagSleeping "jag_sleeping" JagAwaking "jag_awaking" JagShuttingDown "jag_shutting_down"
}

impl Name {
    /// The atom.
    #[inline]
    pub const fn word(self) -> Word {
        Word::atom(self as u32)
    }

    /// The name that an atom is, if the engine knows it.
    #[inline]
    pub fn of(atom: Word) -> Option<Name> {
        Name::from_number(atom.as_atom()?)
    }

    /// Whether it is a connective or a relation.
    pub const fn is_operator(self) -> bool {
        self as u32 <= Name::Deconstruct as u32
    }

    /// Whether it is the functor of quoted code.
    pub const fn is_quotation(self) -> bool {
        self as u32 >= Name::Plan as u32 && self as u32 <= Name::EmptyBody as u32
    }
}

const FIRST_FUNCTION: u32 = Name::ALL.len() as u32;
const FIRST_ACTION: u32 = FIRST_FUNCTION + Function::ALL.len() as u32;

impl Function {
    /// The functor of an expression that waits for its operands. No other term has it.
    pub const fn word(self) -> Word {
        Word::atom(FIRST_FUNCTION + self as u32)
    }

    /// The function that is the functor of an expression.
    pub fn of(atom: Word) -> Option<Function> {
        Function::from_number(atom.as_atom()?.checked_sub(FIRST_FUNCTION)?)
    }
}

impl Action {
    /// The atom.
    pub const fn word(self) -> Word {
        Word::atom(FIRST_ACTION + self as u32)
    }

    /// The internal action that an atom names.
    #[inline]
    pub fn of(atom: Word) -> Option<Action> {
        Action::from_number(atom.as_atom()?.checked_sub(FIRST_ACTION)?)
    }
}

/// The texts of the first symbols of every image. Where two are equal, the later one is the atom of that text.
pub fn reserved_symbols() -> impl Iterator<Item = &'static str> {
    let names = Name::ALL.iter().map(|name| name.text());
    let functions = Function::ALL.iter().map(|function| function.declaration().name);
    names.chain(functions).chain(Action::ALL.iter().map(|action| action.declaration().name))
}
