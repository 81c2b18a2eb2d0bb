// .range is inclusive and truncates its bounds.
!main.
+!main <-
   for (.range(I, 1, 8)) { !check(I) };
   .stopMAS.
+!check(1) <- .findall(X, .range(X, 2, 5), R); .print("1: ", R).
+!check(2) <- .findall(X, .range(X, 5, 2), R); .print("2: ", R).
+!check(3) <- .findall(X, .range(X, 0, 10, 4), R); .print("3: ", R).
+!check(4) <- .findall(X, .range(X, 6, 1, -2), R); .print("4: ", R).
+!check(5) <- .findall(X, .range(X, -1.5, 2.7), R); .print("5: ", R).
+!check(6) <- .range(4, 2, 5); .print("6: ", yes).
+!check(7) <- .range(6, 2, 5); .print("7: ", yes).
+!check(8) <- .range(_, u, 5); .print("8: ", yes).
-!check(I)[error(E)] <- .print(I, ": ", E).
