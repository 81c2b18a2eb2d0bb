// The states of a waiting goal that is succeeded, failed or dropped from outside.
!main.
+!main <-
   !!outer; .wait(100); .print("succeed"); .succeed_goal(job); .wait(100);
   !!outer; .wait(100); .print("fail"); .fail_goal(job); .wait(100);
   !!outer; .wait(100); .print("drop"); .drop_intention(job); .wait(100);
   .stopMAS.
+!outer <- !job; +ended.
-!outer.
+!job <- .wait(never).
^!job[state(S)] <- .print(S).
