// Set operations on lists use equality and return sorted lists.
!main.
+!main <-
   for (.range(I, 1, 6)) { !check(I) };
   .stopMAS.
+!check(1) <- .union([w, u, w], [], R); .print("1: ", R).
+!check(2) <- .intersection([w, u, w], [w, u, 1], R); .print("2: ", R).
+!check(3) <- .difference([w, u, w], [], R); .print("3: ", R).
+!check(4) <- .difference([u[k], v], [u, v], R); .print("4: ", R).
+!check(5) <- .intersection([f(_)], [f(1)], R); .print("5: ", R).
+!check(6) <- .union(u, [v], R); .print("6: ", R).
-!check(I)[error(E)] <- .print(I, ": ", E).
