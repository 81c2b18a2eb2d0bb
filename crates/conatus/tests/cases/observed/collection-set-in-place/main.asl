// Set operations change their first argument.
!main.
+!main <-
   for (.range(I, 1, 8)) { !check(I) };
   .stopMAS.
+!check(1) <- .set.create(R); .set.add_all(R, [v, u]); .set.union(R, [1, u]); .print("1: ", R).
+!check(2) <- .set.create(R); .set.add_all(R, [v, u]); .set.intersection(R, [v, w]); .print("2: ", R).
+!check(3) <- .set.create(R); .set.add_all(R, [v, u]); .set.difference(R, [v, w]); .print("3: ", R).
+!check(4) <- .set.create(R); .set.add(R, f(1)); .set.remove(R, f(_)); .print("4: ", R).
+!check(5) <- .set.create(S); .set.add(S, u); .set.copy(S, C); .set.clear(S); R = [S, C]; .print("5: ", R).
+!check(6) <- .set.create(S); +held(S); .set.add(S, 1); ?held(R); .print("6: ", R).
+!check(7) <- .set.create(S); .set.create(T); .set.add(S, u); .set.add(T, u); S == T; .print("7: ", yes).
+!check(8) <- .set.create(S); .sort(S, R); .print("8: ", R).
-!check(I)[error(E)] <- .print(I, ": ", E).
