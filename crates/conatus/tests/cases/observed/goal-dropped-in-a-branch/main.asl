// Dropping a goal drops only its branch: a race goes on, and a join is never reached.
!main.
+!main <- !!race; .wait(40); .drop_intention(a); .wait(300);
   !!both; .wait(40); .drop_intention(a); .wait(300); .stopMAS.
+!race <- (!a ||| !b); .print("race over").
+!both <- (!a |&| !b); .print("joined").
+!a <- .wait(150); .print(a).
+!b <- .wait(150); .print(b).
