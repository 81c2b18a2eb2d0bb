// Starts an agent for each test file, and ends the run when all are through, or after shutdown_delay(Seconds).
// The command counts the assertions, and its exit status tells whether one was false.

!end_the_run.

+!create_tester_agents(Folder, Pattern) <- !create_tester_agents(Folder, Pattern, "").
@[atomic] +!create_tester_agents(Folder, Pattern, Skipped)
   <- .concat(Folder, Skipped, SkippedFolder);
      .list_files(Folder, Pattern, Files);
      for (.member(File, Files) & (Skipped == "" | not .substring(SkippedFolder, File, 0))) { !start_tester(File) }.

+!start_tester(File) <- .create_agent(Tester, File); +testing(Tester).
-!start_tester(_)[error_msg(Message)] <- .test.fail(Message).

// The pause is for the intentions that the last tests have started.
+!end_the_run
   <- .wait(1);
      if (not shutdown_delay(_)) { +shutdown_delay(600) }
      ?shutdown_delay(Seconds);
      .wait(not (testing(Tester) & not tests_left(0)[source(Tester)]), 1000 * Seconds, _);
      .wait(2000);
      for (testing(Late) & not tests_left(0)[source(Late)]) { .concat("the tests of ", Late, " did not finish", Message); .test.fail(Message) }
      .stopMAS.
