// How every agent handles mail. These plans come after the program's own, which can therefore replace any of them.

// A message about one literal takes effect in one step, so that a later question cannot overtake it.
@[atomic] +!kqml_received(From, tell, Space::Belief, _)
   : .literal(Belief) & .ground(Belief) & .add_nested_source(Belief, From, Told)
   <- ++Space::Told.
+!kqml_received(From, tell, Beliefs, _) : .list(Beliefs)
   <- for (.member(Space::Belief, Beliefs) & .literal(Belief) & .ground(Belief)) {
         .add_nested_source(Belief, From, Told); ++Space::Told
      }.

+!kqml_received(From, untell, Beliefs, _) : .list(Beliefs)
   <- for (.member(Space::Belief, Beliefs)) { .add_nested_source(Belief, From, Told); --Space::Told }.
@[atomic] +!kqml_received(From, untell, Space::Belief, _) : .add_nested_source(Belief, From, Told) <- --Space::Told.

+!kqml_received(From, achieve, Goals, _) : .list(Goals)
   <- for (.member(Space::Goal, Goals)) { .add_nested_source(Goal, From, Asked); !!Space::Asked }.
+!kqml_received(From, achieve, Space::Goal, _) : .add_nested_source(Goal, From, Asked) <- !!Space::Asked.

@[atomic] +!kqml_received(_, unachieve, Space::Goal, _) <- .drop_desire(Space::Goal).

+!kqml_received(From, signal, Space::News, _) : .add_nested_source(News, From, Told)
   <- .signal({+Space::Told}, type_signal).

// An answer keeps the belief's annotations, apart from source(self). A formula has none.
+!kqml_received(From, askOne, Space::Query, Id) : Space::Query[|Held] & .list(Held)
   <- .delete(source(self), Held, Kept); .send(From, tell, Space::Query[|Kept], Id).
+!kqml_received(From, askOne, Space::Query, Id)
   <- ?Space::Query; .send(From, tell, Space::Query, Id).
-!kqml_received(From, askOne, Space::Query, Id) <- .send(From, untell, Space::Query, Id).

+!kqml_received(From, askAll, Space::Query, Id)
   <- .findall(Space::Query[|Kept],
               Space::Query[|Held] & (.list(Held) & .delete(source(self), Held, Kept) | not .list(Held) & Kept = []),
               Answers);
      .send(From, tell, Answers, Id).

+!kqml_received(From, tellHow, Plans, _) <- .add_plan(Plans, From).
+!kqml_received(From, untellHow, Space::Labels, _) <- .remove_plan(Space::Labels, From).
+!kqml_received(From, askHow, Trigger, Id) <- .relevant_plans(Trigger, Plans); .send(From, tellHow, Plans, Id).
