// .succeed_goal skips the rest of the goal, returns no bindings and ends the topmost match only.
!main.
+!main <-
   !own(X); if (.ground(X)) { .print(bound) } else { .print(free) };
   !!down(2); .wait(100); .succeed_goal(down(_)); .wait(100);
   .stopMAS.
+!own(X) <- X = 1; !inner; .print(wrong).
+!inner <- .succeed_goal(own(_)); .print(wrong).
+!down(0) <- .wait(never); .print(wrong).
+!down(N) <- !down(N - 1); .print("back in ", N).
