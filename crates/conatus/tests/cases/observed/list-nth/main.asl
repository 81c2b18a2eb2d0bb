// .nth indexes lists and strings, and enumerates a free index.
!main.
+!main <-
   for (.range(I, 1, 9)) { !check(I) };
   .stopMAS.
+!check(1) <- .nth(1.9, [u, v, w], R); .print("1: ", R).
+!check(2) <- .nth(2, "oak", R); .string(R); .print("2: ", R).
+!check(3) <- .findall(X, .nth(X, [u, v, u], u), R); .print("3: ", R).
+!check(4) <- .findall(X, .nth(_, "elm", X), R); .print("4: ", R).
+!check(5) <- .nth(3, [u], R); .print("5: ", R).
+!check(6) <- .nth(-1, [u], R); .print("6: ", R).
+!check(7) <- .nth(u, [u], R); .print("7: ", R).
+!check(8) <- .nth(0, oak, R); .print("8: ", R).
+!check(9) <- .nth(0, [u], v); .print("9: ", yes).
-!check(I)[error(E)] <- .print(I, ": ", E).
