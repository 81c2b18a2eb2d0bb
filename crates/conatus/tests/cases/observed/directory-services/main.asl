// Services are compared as text.
!main.
+!main <-
   for (.range(I, 1, 6)) { !check(I) };
   .stopMAS.
+!check(1) <- .df_register(bake); .df_search("bake", R); .print("1: ", R).
+!check(2) <- .df_register(sell(1)); .df_search(sell(_), R); .print("2: ", R).
+!check(3) <- .df_search("sell(1)", R); .print("3: ", R).
+!check(4) <- .df_subscribe(bake); .wait(provider(A, S)[source(F)]); R = [A, S, F]; .print("4: ", R).
+!check(5) <- .df_deregister(bake); .df_search(bake, R); .print("5: ", R).
+!check(6) <- .df_deregister(never); .print("6: ", yes).
-!check(I)[error(E)] <- .print(I, ": ", E).
