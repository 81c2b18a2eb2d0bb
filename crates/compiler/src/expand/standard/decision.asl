// A decision loop over a defeasible program: ask for each intention in turn, and pursue those that are warranted.
//
// The agent gives:
//     decision::program(P)        a .delp file, or the address of a server
//     decision::intentions(List)  the literals to ask for, in order
//     decision::rules(List)       its own rules, as strings; optional
//     decision::facts(List)       what it believes, the oldest first
//     +!decision::pursue(I)       a plan for each intention
// With the belief decision::verbose, each answer and each discarded fact is printed.

// Goes through the intentions again and again, until the agent believes decision::stop.
+!decision::decide : decision::stop.
+!decision::decide : decision::intentions(Intentions) & decision::facts(Facts)
   <- !decision::try_each(Intentions, idle, Outcome);
      // Asking again would give the same answers.
      if (Outcome == idle) { .wait(decision::stop | decision::facts(Now) & Now \== Facts) };
      !decision::decide.

// Makes a fact the newest. It may contradict older ones until the next query.
@[atomic]
+!decision::believe(Fact) : decision::facts(Facts)
   <- .findall(Other, .member(Other, Facts) & Other \== Fact, Others);
      .concat(Others, [Fact], All);
      -+decision::facts(All).

+!decision::try_each([], Outcome, Outcome).
+!decision::try_each([Intention | Rest], SoFar, Outcome)
   <- !decision::ask(Intention, Answer, Instances);
      if (Answer == yes) {
          if (Instances = [First | _]) { !decision::pursue(First) } else { !decision::pursue(Intention) };
          !decision::try_each(Rest, busy, Outcome)
      } else {
          !decision::try_each(Rest, SoFar, Outcome)
      }.

// Asks until the answer is not `invalid`.
+!decision::ask(Query, Answer, Instances) : decision::program(Program) & decision::facts(Facts)
   <- .findall(Rule, decision::rules(Rules) & .member(Rule, Rules), Own);
      .concat(Own, Facts, Context);
      .ask(Program, Context, Query, Reply, Details);
      if (decision::verbose) { .print(Query, ": ", Reply) };
      if (Reply == invalid) {
          for (.member(Conflict, Details)) { !decision::resolve(Conflict, Facts) };
          !decision::ask(Query, Answer, Instances)
      } elif (Reply == limit) {
          .fail(error(limit_reached), error_msg("the query ran out of budget"))
      } else {
          Answer = Reply;
          Instances = Details
      }.

// A conflict lists its oldest fact first. It may also have facts of the program, which are not the agent's to discard.
@[atomic]
+!decision::resolve(Conflict, Sent) : .member(Oldest, Conflict) & .member(Oldest, Sent) & decision::facts(Facts)
   <- .findall(Other, .member(Other, Facts) & Other \== Oldest, Others);
      -+decision::facts(Others);
      if (decision::verbose) { .print("discards ", Oldest) }.
+!decision::resolve(Conflict, _)
   <- .concat("no belief can be discarded to resolve the conflict of ", Conflict, Message);
      .fail(error(invalid_program), error_msg(Message)).
