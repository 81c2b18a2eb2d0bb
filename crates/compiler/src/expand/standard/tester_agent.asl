// An agent that runs its own @[test] plans in order, under `conatus run`, and reports to the manager if there is one.

{ include("$jasonJar/test/jason/inc/test_goals.asl") }

!conatus::run_tests.

+!conatus::run_tests
   <- .relevant_plans({+!_}, Plans);
      .findall(Goal, .member({@Label +!Goal : _ <- _}, Plans) & _[test] = Label, Tests);
      .all_names(Agents);
      .intersection(Agents, [test_manager], Managers);
      .length(Tests, Count);
      .send(Managers, tell, tests_left(Count));
      for (.nth(Position, Tests, Test)) { !conatus::run_test(Test, Managers, tests_left(Count - Position - 1)) }.

// The report is the very next step, as an intention that the test has started may drop this one.
+!conatus::run_test(Test, Managers, Report) <- !Test; .send(Managers, tell, Report).
-!conatus::run_test(Test, Managers, Report)[|Causes]
   <- if (.member(error(Error), Causes) & .member(code(Step), Causes)) { .concat(" at ", Step, " (", Error, ")", Cause) }
      else { Cause = "" }
      .concat("the test ", Test, " failed", Cause, Message);
      .test.fail(Message);
      .send(Managers, tell, Report).
