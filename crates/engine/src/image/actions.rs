//! The internal actions. A row has the name, the fewest and the most arguments, the [`Usage`], the
//! [`Effects`](super::Effects), the signature and the description. `[X]` in a signature is optional, and `..` repeats.

use super::declaration::declare;
use super::{Usage, resource};

declare! {
    /// An internal action.
    pub enum Action;
    "Output" {
        Print ".print" 0 255 Anywhere writes(OUTPUT) needs(NAMES) "Term.." "Prints the terms as one line. Strings at the top lose their quotes.";
        Println ".println" 0 255 Anywhere writes(OUTPUT) needs(NAMES) "Term.." "The same as `.print`.";
        Puts ".puts" 1 2 Hosted writes(OUTPUT) "Text, [Result]" "Prints `Text`, or gives it, with each `#{X}` replaced by the value of `X`.";
        Printf ".printf" 1 255 Hosted writes(OUTPUT) "Format, Term.." "Prints by a Java format: `%s`, `%f`, `%e`, `%d`, `%b` and `%n`.";
        Log ".log" 1 255 Hosted writes(OUTPUT) "Level, Term.." "Prints, unless `Level` is `fine`, `finer` or `finest`.";
        Verbose ".verbose" 1 1 Hosted writes(OUTPUT) "Level" "At 0, lines lose their `[agent]` prefix. At 2, `.log` shows every level.";
        PrintUnifier ".print_unifier" 0 255 Anywhere writes(OUTPUT) needs(REFLECTION) "" "Prints each bound variable of the plan.";
        ListPlans ".list_plans" 0 1 Anywhere reads(PLANS) writes(OUTPUT) needs(REFLECTION) "[Trigger]" "Prints the agent's plans, or those relevant to a trigger.";
        ListRules ".list_rules" 0 0 Anywhere reads(BELIEFS) writes(OUTPUT) needs(REFLECTION) "" "Prints the agent's rules.";
    }
    "Control" {
        Wait ".wait" 1 3 Step "Ticks or Trigger or Formula, [Timeout], [Elapsed]" "Waits. A timeout fails the plan, unless `Elapsed` is given.";
        At ".at" 2 2 Anywhere writes(EVENTS) needs(TIMERS CLAUSES) "When, Trigger" "Raises an event later, as in `.at(\"now +2 s\", {+!g})`. The units are `s`, `m`, `h` and `d`; without one, ticks.";
        Signal ".signal" 1 2 Anywhere writes(EVENTS) needs(ANNOTATIONS) "Trigger, [type_signal]" "Raises an event now. With `type_signal`, it has the annotation `signal`.";
        Fail ".fail" 0 255 Anywhere "Annotation.." "Fails the plan, and adds the annotations to the failure event.";
        StopMas ".stopMAS" 0 2 Shared writes(AGENTS) "[Delay], [Status]" "Ends the run, at once or after `Delay` ticks.";
        IfThenElse ".if_then_else" 2 3 Statement needs(RUN_TIME_CODE) "Formula, Body, [Body]" "An `if` statement as a term.";
        Foreach ".foreach" 2 2 Statement needs(RUN_TIME_CODE) "Formula, Body" "A `for` statement as a term.";
        Loop ".loop" 2 2 Statement needs(RUN_TIME_CODE) "Formula, Body" "A `while` statement as a term.";
        Fork ".fork" 2 255 Statement needs(RUN_TIME_CODE) "and or or, Body.." "Parallel branches as a term.";
        Preserve ".preserve" 2 2 Statement needs(RUN_TIME_CODE) "Formula, Body" "A `preserve` block as a term.";
        Maintain ".maintain" 2 2 Statement needs(RUN_TIME_CODE) "Formula, Body" "A `maintain` block as a term.";
        Graph ".graph" 3 255 Statement needs(RUN_TIME_CODE) "Inputs, Outputs, Body.." "A graph as a term, with three arguments for each transition.";
        Join ".join" 0 255 Pure "" "Does nothing: a branch ends by itself.";
    }
    "Beliefs and queries" {
        Findall ".findall" 3 3 Compiled needs(VARIABLES) "Term, Formula, List" "Lists `Term` for each answer.";
        Setof ".setof" 3 3 Compiled needs(VARIABLES) "Term, Formula, List" "As `.findall`, but sorted and without duplicates.";
        Count ".count" 2 2 Compiled needs(VARIABLES) "Formula, Number" "Counts the answers.";
        Eval ".eval" 2 2 Compiled needs(VARIABLES) "Result, Formula" "Gives `true` or `false`, and binds nothing else.";
        Abolish ".abolish" 1 1 Anywhere reads(BELIEFS) writes(BELIEFS) needs(CLAUSES VARIABLES) "Literal" "Removes every matching fact, whatever its source.";
        Asserta ".asserta" 1 1 Anywhere writes(BELIEFS) needs(CLAUSES VARIABLES) "Belief" "Adds a belief or rule first. Its event starts a new intention.";
        Assertz ".assertz" 1 1 Anywhere writes(BELIEFS) needs(CLAUSES VARIABLES) "Belief" "Adds a belief or rule last. Its event starts a new intention.";
        Belief ".belief" 1 1 Anywhere reads(BELIEFS) needs(CLAUSES VARIABLES) "Literal" "Answers from facts, and not from rules. Each fact answers once, however its annotations match.";
        RelevantRules ".relevant_rules" 2 2 Anywhere reads(BELIEFS) needs(REFLECTION) "Head, Rules" "Lists the rules whose head matches.";
        Perceive ".perceive" 0 0 Step "" "Ends the turn, so that the agent perceives before its next step.";
        Namespace ".namespace" 1 1 Anywhere reads(BELIEFS) needs(REFLECTION) "Name" "Answers with each namespace that holds a belief.";
        NamespaceSetProp ".namespace_set_prop" 3 3 Anywhere writes(PROPERTIES) needs(REFLECTION) "Name, Key, Value" "Sets a property of a namespace.";
        NamespaceGetProp ".namespace_get_prop" 2 4 Anywhere reads(PROPERTIES) needs(REFLECTION) "Name, Key, [Value], [Default]" "Answers with the properties of a namespace.";
    }
    "Defeasible beliefs" {
        Answer ".answer" 2 2 Anywhere reads(BELIEFS) needs(CLAUSES VARIABLES) "Literal, Answer" "Gives `yes`, `no`, `undecided`, `unknown` or `invalid`, by the agent's own beliefs. It binds nothing in `Literal`.";
        Ask ".ask" 4 5 Step "Program, Context, Literal, Answer, [Details]" "Puts a contextual query to a `.delp` file, or to a server at an `http://` address.";
    }
    "Lists and strings" {
        Member ".member" 2 2 Pure needs(VARIABLES) "Item, Items" "Answers with each item of a list, set or queue.";
        Length ".length" 2 2 Pure needs(VARIABLES) "Items, Number" "The length of a list, string or collection.";
        Empty ".empty" 1 1 Pure needs(VARIABLES) "Items" "Whether a list, string or collection is empty.";
        Concat ".concat" 1 255 Pure needs(NAMES VARIABLES) "Part.., Result" "Joins lists into a list, or any other terms into a string.";
        Nth ".nth" 3 3 Pure needs(NAMES VARIABLES) "Position, Items, Item" "The item of a list or string at a position from 0. A free position answers with each.";
        Delete ".delete" 3 4 Pure needs(NAMES VARIABLES) "What, [End], Items, Result" "Drops a position, the positions up to `End`, the matching items of a list, or a regular expression from a string.";
        Reverse ".reverse" 2 2 Pure needs(NAMES VARIABLES) "Items, Result" "Reverses a list or string.";
        Sort ".sort" 2 2 Pure needs(VARIABLES) "List, Result" "Sorts in term order, and keeps duplicates.";
        Min ".min" 2 3 Pure needs(VARIABLES) "List or Term and Formula, Least" "The least item, or the least answer.";
        Max ".max" 2 3 Pure needs(VARIABLES) "List or Term and Formula, Greatest" "The greatest item, or the greatest answer.";
        Range ".range" 3 4 Pure needs(VARIABLES) "X, From, To, [Step]" "Answers with each whole number from `From` to `To`.";
        Union ".union" 3 3 Pure needs(VARIABLES) "List, List, Result" "The items of either list, sorted and without duplicates.";
        Intersection ".intersection" 3 3 Pure needs(VARIABLES) "List, List, Result" "The items of both lists, sorted and without duplicates.";
        Difference ".difference" 3 3 Pure needs(VARIABLES) "List, List, Result" "The items of the first list only, sorted and without duplicates.";
        Prefix ".prefix" 2 2 Pure needs(NAMES VARIABLES) "Part, Items" "Answers with each start of a list or string, longest first.";
        Suffix ".suffix" 2 2 Pure needs(NAMES VARIABLES) "Part, Items" "Answers with each end of a list or string, longest first.";
        Sublist ".sublist" 2 2 Pure needs(NAMES VARIABLES) "Part, List" "Answers with each run of items.";
        Shuffle ".shuffle" 2 2 Anywhere reads(CHANCE) needs(VARIABLES) "List, Result" "The items in a random order.";
        Substring ".substring" 2 4 Pure needs(NAMES VARIABLES) "Part, Text, [Start], [End]" "Answers with each place of `Part`, or cuts out a free `Part`.";
        Replace ".replace" 4 4 Hosted "Text, Pattern, With, Result" "Replaces each match of a regular expression.";
        UpperCase ".upper_case" 2 2 Pure needs(NAMES VARIABLES) "Text, Result" "The text in capitals.";
        LowerCase ".lower_case" 2 2 Pure needs(NAMES VARIABLES) "Text, Result" "The text in small letters.";
        Term2string ".term2string" 2 2 Pure needs(RUN_TIME_CODE) "Term, Text" "Prints a term, or parses a text when `Term` is free.";
    }
    "Terms" {
        Atom ".atom" 1 1 Pure needs(VARIABLES) "Term" "Whether it is an atom with no sign or annotation.";
        Number ".number" 1 1 Pure needs(VARIABLES) "Term" "Whether it is a number.";
        String ".string" 1 1 Pure needs(VARIABLES) "Term" "Whether it is a string.";
        List ".list" 1 1 Pure needs(VARIABLES) "Term" "Whether it is a list.";
        Literal ".literal" 1 1 Pure needs(VARIABLES) "Term" "Whether it is an atom or a structure, and not a list.";
        Structure ".structure" 1 1 Pure needs(VARIABLES) "Term" "Whether it is a list, or a literal that is not an atom.";
        Ground ".ground" 1 1 Pure needs(VARIABLES) "Term" "Whether it has no free variable.";
        Type ".type" 2 2 Pure needs(REFLECTION) "Term, Type" "Answers with each type of the term.";
        InternalAction ".internal_action" 1 1 Pure needs(REFLECTION) "Term" "Whether it is a call of an internal action.";
        CopyTerm ".copy_term" 2 2 Pure needs(VARIABLES) "Term, Copy" "A copy with new variables.";
        RenameApart ".rename_apart" 2 2 Pure needs(VARIABLES) "Term, Copy" "The same as `.copy_term`.";
        AddAnnot ".add_annot" 3 3 Pure needs(REFLECTION) "Term, Annotation, Result" "Annotates a literal, or each literal of a list.";
        AddNestedSource ".add_nested_source" 3 3 Pure needs(REFLECTION) "Term, Source, Result" "Gives a literal a source, and nests its earlier sources in that.";
        RemoveSourceAnnot ".remove_source_annot" 2 2 Pure needs(REFLECTION) "Term, Result" "Drops the sources of a literal, or of each literal of a list.";
        GetSrcInfo ".get_src_info" 2 2 Anywhere needs(REFLECTION) "Literal, Result" "Annotates a literal with the file and line of this step, as `code_src` and `code_line`.";
    }
    "Sets" {
        SetCreate ".set.create" 1 1 Anywhere needs(COLLECTIONS) "Set" "A new set. Its items are kept in term order.";
        SetAdd ".set.add" 2 2 Anywhere writes(COLLECTIONS) needs(COLLECTIONS) "Set, Item" "Adds an item. A free `Set` becomes a new one.";
        SetAddAll ".set.add_all" 2 2 Anywhere writes(COLLECTIONS) needs(COLLECTIONS) "Set, Items" "Adds the items of a list or set. A free `Set` becomes a new one.";
        SetRemove ".set.remove" 2 2 Anywhere writes(COLLECTIONS) needs(COLLECTIONS) "Set, Item" "Removes an item.";
        SetUnion ".set.union" 2 2 Anywhere writes(COLLECTIONS) needs(COLLECTIONS) "Set, Items" "The same as `.set.add_all`.";
        SetIntersection ".set.intersection" 2 2 Anywhere writes(COLLECTIONS) needs(COLLECTIONS) "Set, Items" "Keeps only these items.";
        SetDifference ".set.difference" 2 2 Anywhere writes(COLLECTIONS) needs(COLLECTIONS) "Set, Items" "Removes these items.";
        SetCopy ".set.copy" 2 2 Anywhere reads(COLLECTIONS) needs(COLLECTIONS) "Set, Copy" "A new set with the same items.";
        SetClear ".set.clear" 1 1 Anywhere writes(COLLECTIONS) needs(COLLECTIONS) "Set" "Removes every item.";
        SetToList ".set.to_list" 2 2 Anywhere reads(COLLECTIONS) needs(COLLECTIONS) "Set, List" "Lists the items.";
    }
    "Maps" {
        MapCreate ".map.create" 1 1 Anywhere needs(COLLECTIONS) "Map" "A new map. Its keys are kept in term order.";
        MapPut ".map.put" 3 3 Anywhere writes(COLLECTIONS) needs(COLLECTIONS) "Map, Key, Value" "Sets the value of a key. A free `Map` becomes a new one.";
        MapGet ".map.get" 3 4 Anywhere reads(COLLECTIONS) needs(COLLECTIONS) "Map, Key, Value, [Default]" "The value of a key. Without one it gives `Default`, or is false.";
        MapRemove ".map.remove" 3 3 Anywhere writes(COLLECTIONS) needs(COLLECTIONS) "Map, Key, Value" "Removes a key, and gives its value.";
        MapKey ".map.key" 2 2 Anywhere reads(COLLECTIONS) needs(COLLECTIONS) "Map, Key" "Answers with each key.";
        MapValue ".map.value" 2 2 Anywhere reads(COLLECTIONS) needs(COLLECTIONS) "Map, Value" "Answers with each value.";
        MapCopy ".map.copy" 2 2 Anywhere reads(COLLECTIONS) needs(COLLECTIONS) "Map, Copy" "A new map with the same entries.";
        MapClear ".map.clear" 1 1 Anywhere writes(COLLECTIONS) needs(COLLECTIONS) "Map" "Removes every entry.";
    }
    "Queues" {
        QueueCreate ".queue.create" 1 2 Anywhere needs(COLLECTIONS) "Queue, [priority]" "A new queue: first in first out, or least first.";
        QueueAdd ".queue.add" 2 2 Anywhere writes(COLLECTIONS) needs(COLLECTIONS) "Queue, Item" "Adds an item.";
        QueueAddAll ".queue.add_all" 2 2 Anywhere writes(COLLECTIONS) needs(COLLECTIONS) "Queue, List" "Adds the items of a list.";
        QueueHead ".queue.head" 2 2 Anywhere reads(COLLECTIONS) needs(COLLECTIONS) "Queue, Item" "The next item.";
        QueueRemove ".queue.remove" 2 2 Anywhere writes(COLLECTIONS) needs(COLLECTIONS) "Queue, Item" "Takes out the next item.";
        QueueCopy ".queue.copy" 2 2 Anywhere reads(COLLECTIONS) needs(COLLECTIONS) "Queue, Copy" "A new queue with the same items.";
        QueueClear ".queue.clear" 1 1 Anywhere writes(COLLECTIONS) needs(COLLECTIONS) "Queue" "Removes every item.";
        QueueToList ".queue.to_list" 2 2 Anywhere reads(COLLECTIONS) needs(COLLECTIONS) "Queue, List" "Lists the items, the next one first.";
    }
    "Goals and intentions" {
        Desire ".desire" 1 2 Anywhere reads(GOALS) needs(REFLECTION) "Goal, [Intention]" "Answers with each goal that is queued, adopted or suspended.";
        Intend ".intend" 1 2 Anywhere reads(GOALS) needs(REFLECTION) "Goal, [Intention]" "Answers with each goal that is adopted and not suspended.";
        Suspended ".suspended" 2 2 Anywhere reads(GOALS) needs(REFLECTION) "Goal, Reason" "Answers with each goal that is waiting or suspended.";
        Intention ".intention" 2 4 Anywhere reads(GOALS) needs(REFLECTION) "Id, State, [Stack], [current]" "Answers with each intention, or with this one.";
        CurrentIntention ".current_intention" 1 1 Anywhere reads(GOALS) needs(REFLECTION) "Intention" "Gives `intention(Id, Stack)` for this intention.";
        DropDesire ".drop_desire" 1 1 Step writes(GOALS) needs(CLAUSES VARIABLES) "Goal" "Drops the events and intentions that have this goal.";
        DropIntention ".drop_intention" 0 1 Step writes(GOALS) needs(CLAUSES VARIABLES) "[Goal]" "Drops the intentions that have this goal, or this intention.";
        DropEvent ".drop_event" 1 1 Step writes(GOALS) needs(CLAUSES VARIABLES) "Goal" "Drops the queued events for this goal.";
        DropFutureIntention ".drop_future_intention" 1 1 Step writes(GOALS) needs(REFLECTION) "Goal" "Drops the intentions whose plans have this goal still to come.";
        DropAllDesires ".drop_all_desires" 0 0 Step writes(GOALS) needs(CLAUSES VARIABLES) "" "Drops every event, and every other intention.";
        DropAllIntentions ".drop_all_intentions" 0 0 Step writes(GOALS) needs(CLAUSES VARIABLES) "" "Drops every other intention.";
        DropAllEvents ".drop_all_events" 0 0 Step writes(GOALS) needs(CLAUSES VARIABLES) "" "Drops every event.";
        SucceedGoal ".succeed_goal" 1 1 Step writes(GOALS) needs(CLAUSES VARIABLES) "Goal" "Ends each matching goal as achieved.";
        FailGoal ".fail_goal" 1 1 Step writes(GOALS) needs(CLAUSES VARIABLES) "Goal" "Fails each matching goal.";
        Done ".done" 0 0 Step writes(GOALS) needs(REFLECTION) "" "Ends the nearest goal that has a goal condition as achieved.";
        Suspend ".suspend" 0 1 Step writes(GOALS) needs(REFLECTION) "[Goal]" "Stops the intentions that have this goal, or this intention. The first match binds `Goal`.";
        Resume ".resume" 1 1 Step writes(GOALS) needs(REFLECTION) "Goal" "Lets the suspended intentions that have this goal go on. The first match binds `Goal`.";
    }
    "Plans" {
        AddPlan ".add_plan" 1 3 Anywhere writes(PLANS) needs(RUN_TIME_CODE) "Plans, [Source], [begin]" "Adds a plan, a plan's text, or a list of them; last, unless `begin` is given.";
        RemovePlan ".remove_plan" 1 2 Anywhere writes(PLANS) needs(REFLECTION) "Labels, [Source]" "Removes a source from plans. A plan goes with its last source.";
        PlanLabel ".plan_label" 2 2 Anywhere reads(PLANS) needs(REFLECTION) "Plan, Label" "Answers with each plan and its label.";
        RelevantPlan ".relevant_plan" 2 2 Anywhere reads(PLANS) needs(REFLECTION) "Trigger, Plan" "Answers with each plan whose trigger matches.";
        RelevantPlans ".relevant_plans" 2 3 Anywhere reads(PLANS) needs(REFLECTION) "Trigger, Plans, [Labels]" "Lists the plans whose trigger matches.";
        Include ".include" 1 2 Step writes(BELIEFS PLANS) needs(RUN_TIME_CODE) "File, [Namespace]" "Loads a source file into the agent.";
    }
    "Messages and agents" {
        Send ".send" 3 5 Step writes(AGENTS) "To, Performative, Content, [Answer], [Timeout]" "Sends a message. An ask with `Answer` waits for the reply.";
        Broadcast ".broadcast" 2 2 Step writes(AGENTS) "Performative, Content" "Sends a message to every other agent.";
        MyName ".my_name" 1 1 Anywhere reads(IDENTITY) needs(VARIABLES) "Name" "The agent's name.";
        AllNames ".all_names" 1 1 Shared reads(AGENTS) "Names" "The names of all agents, the oldest first.";
        CreateAgent ".create_agent" 1 3 Shared writes(AGENTS) "Name, [File], [Options]" "Starts an agent from a source file.";
        KillAgent ".kill_agent" 1 2 Shared writes(AGENTS) "Name, [Delay]" "Ends an agent, at once or after `Delay` ticks.";
        Clone ".clone" 1 1 Shared reads(PLANS BELIEFS) writes(AGENTS) "Name" "Starts an agent with this one's beliefs and plans. It loses the percepts that it does not have itself.";
        SaveAgent ".save_agent" 1 2 Hosted reads(PLANS BELIEFS) writes(FILES) "File, [Goals]" "Writes the agent's beliefs and plans as a source file.";
        DfRegister ".df_register" 1 2 Shared writes(AGENTS) "Service, [Type]" "Offers a service in the directory. Here and below, `Type` has no effect.";
        DfDeregister ".df_deregister" 1 2 Shared writes(AGENTS) "Service, [Type]" "Withdraws a service.";
        DfSearch ".df_search" 2 3 Shared reads(AGENTS) "Service, [Type], Names" "Lists the agents that offer a service.";
        DfSubscribe ".df_subscribe" 1 2 Shared writes(AGENTS) "Service, [Type]" "Asks for a belief `provider(Agent, Service)` for each offer.";
    }
    "Time, chance and the host" {
        Random ".random" 1 3 Anywhere reads(CHANCE) needs(VARIABLES) "[List], X, [Answers]" "A random number from 0 up to 1, or a random item. 0 answers means no end.";
        Choose ".choose" 2 2 Anywhere reads(CHANCE) needs(VARIABLES) "Item, List" "One of the items: drawn from the seed in a run, and each in turn where all runs are explored.";
        SetRandomSeed ".set_random_seed" 1 1 Hosted writes(CHANCE) "Seed" "Restarts the agent's random numbers.";
        Time ".time" 3 4 Hosted reads(CLOCK) "Hour, Minute, Second, [Millisecond]" "The time of day.";
        Date ".date" 3 3 Hosted reads(CLOCK) "Year, Month, Day" "The date.";
        NanoTime ".nano_time" 1 1 Hosted reads(CLOCK) "Nanoseconds" "The time since the run began.";
        Version ".version" 1 1 Hosted "Text" "The version of Jason whose dialect this is.";
        ListFiles ".list_files" 2 3 Hosted reads(FILES) "Folder, [Pattern], Paths" "Lists the files below a folder whose whole name matches. A missing folder has none.";
    }
    "Tests" {
        TestPass ".test.pass" 0 0 Hosted writes(OUTPUT) "" "Records an assertion that held.";
        TestFail ".test.fail" 1 3 Hosted writes(OUTPUT) "Words, [Expected, Actual]" "Records a false assertion, at the step that called this plan, and goes on.";
        TestDone ".test.done" 0 0 Hosted writes(OUTPUT) "" "Tells `conatus test` that the goal of the running test has been achieved.";
    }
}

impl Action {
    /// Whether a call is the affair of its intention alone, as long as beliefs and plans do not change.
    #[inline]
    pub(crate) fn is_private(self) -> bool {
        let effects = self.effects();
        matches!(self.form().1, Usage::Pure | Usage::Compiled | Usage::Anywhere)
            && !effects.writes(!resource::OUTPUT)
            && !effects.reads(resource::GOALS)
    }

    /// Whether it is `if`, `for`, `while`, a fork, a guarded block or a graph, as a term.
    #[inline]
    pub fn is_statement(self) -> bool {
        self.form().1 == Usage::Statement
    }
}
