// A belief change that ends a plan and raises an unhandled event costs one more turn.
known.
!main.
+!main <-
   for (.range(I, 1, 6)) { .print("case ", I); !!tick; !!run(I); .wait(finished(I)); .wait(ticked); -ticked };
   .stopMAS.
+!tick <- .print(1); .print(2); .print(3); .print(4); .print(5); .print(6); .print(7); +ticked.
+!run(I) <- .print(start); !step(I); .print(end); +finished(I).
+!step(1) <- +known.
+!step(2) <- +fresh.
+!step(3) <- +other; .print(after).
+!step(4) <- +handled.
+!step(5) <- ++elsewhere.
+!step(6) <- .wait(known).
+handled <- .print(handler).
