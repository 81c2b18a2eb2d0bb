// .type enumerates every type of a term in a fixed order.
!main.
+!main <-
   for (.range(I, 1, 13)) { !check(I) };
   .stopMAS.
+!check(1) <- .findall(X, .type(1, X), R); .print("1: ", R).
+!check(2) <- .findall(X, .type("s", X), R); .print("2: ", R).
+!check(3) <- .findall(X, .type(u, X), R); .print("3: ", R).
+!check(4) <- .findall(X, .type(~u, X), R); .print("4: ", R).
+!check(5) <- .findall(X, .type(f(_), X), R); .print("5: ", R).
+!check(6) <- .findall(X, .type([], X), R); .print("6: ", R).
+!check(7) <- .findall(X, .type([_], X), R); .print("7: ", R).
+!check(8) <- .findall(X, .type(_, X), R); .print("8: ", R).
+!check(9) <- .findall(X, .type({u; v}, X), R); .print("9: ", R).
+!check(10) <- .findall(X, .type({+!g}, X), R); .print("10: ", R).
+!check(11) <- .set.create(S); .findall(X, .type(S, X), R); .print("11: ", R).
+!check(12) <- .map.create(S); .findall(X, .type(S, X), R); .print("12: ", R).
+!check(13) <- .queue.create(S); .findall(X, .type(S, X), R); .print("13: ", R).
-!check(I)[error(E)] <- .print(I, ": ", E).
