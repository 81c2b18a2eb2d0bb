// Every goal that a test may use. Under `conatus test`, which starts the tests itself, this stands for tester_agent.asl.

{ include("$jasonJar/test/jason/inc/test_assert.asl") }
{ include("$jasonJar/test/jason/inc/test_performance.asl") }

+!create_mock_agent(Mock) <- .my_name(Owner); .create_agent(Mock, "mock_agent.asl"); .send(Mock, tell, mock_owner(Owner)).

// Mail is read in order, so the answer shows that the mock has woken and read all that was sent before.
+!wait_idle(Mock) <- .send(Mock, askOne, mock_owner(_), _); .wait(10); .wait(sleeping(Mock)).
