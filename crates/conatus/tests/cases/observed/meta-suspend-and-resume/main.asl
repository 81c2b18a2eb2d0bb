// The states of a goal that suspends itself, with their reasons.
!main.
+!main <-
   !!job; .wait(100); .print("resuming"); .resume(job); .wait(100);
   .stopMAS.
+!job <- .suspend.
^!job[state(S)[reason(R)]] <- .print(S, " ", [R]).
