// bdg tries again after a failure, and after a plan that leaves the goal unmet. Jason stops at the first attempt.
attempts(0).
!main.
+!main <- !started; ?started; .print("started").
{ begin bdg(started) }
+!started : attempts(0) <- -+attempts(1); .print("fails"); .fail.
+!started : attempts(1) <- -+attempts(2); .print("does nothing").
+!started <- .print("works"); +started.
{ end }
