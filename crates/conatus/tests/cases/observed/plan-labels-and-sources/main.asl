// Plans are removed one source at a time, and an identical plan is not added twice.
!main.
+!main <-
   for (.range(I, 1, 10)) { !check(I) };
   .stopMAS.
+!check(1) <- .add_plan({@one +!g <- .print(1)}); .add_plan("@two +!g <- .print(2).", ann, begin); !labels(R); .print("1: ", R).
+!check(2) <- .plan_label(R, two); .print("2: ", R).
+!check(3) <- .add_plan({@one +!g <- .print(1)}, ann); !labels(R); .print("3: ", R).
+!check(4) <- .add_plan({@three +!g <- .print(1)}); !labels(R); .print("4: ", R).
+!check(5) <- .add_plan({@one +!other <- .print(3)}); .print("5: ", yes).
+!check(6) <- .remove_plan([one, two]); !labels(R); .print("6: ", R).
+!check(7) <- .remove_plan([one, two], ann); !labels(R); .print("7: ", R).
+!check(8) <- .remove_plan(missing); .print("8: ", yes).
+!check(9) <- .plan_label(R, missing); .print("9: ", R).
+!check(10) <- .add_plan(g); .print("10: ", yes).
-!check(I)[error(E)] <- .print(I, ": ", E).
+!labels(L) <- .relevant_plans({+!g}, _, L).
