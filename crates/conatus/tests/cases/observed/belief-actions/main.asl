// .belief skips rules; .abolish keeps them and selects by annotation.
p(3). p(1)[k]. p(2).
big(X) :- p(X) & X > 1.
!main.
+!main <-
   for (.range(I, 1, 10)) { !check(I) };
   .stopMAS.
+!check(1) <- .findall(X, .belief(p(X)), R); .print("1: ", R).
+!check(2) <- .findall(X, .belief(big(X)), R); .print("2: ", R).
+!check(3) <- .findall(X, .belief(p(X)[k]), R); .print("3: ", R).
+!check(4) <- .asserta(z(1)); .asserta(z(2)); .assertz(z(3)[source(o)]); .findall([X, S], z(X)[source(S)], R); .print("4: ", R).
+!check(5) <- .abolish(z(_)[source(o)]); .findall(X, z(X), R); .print("5: ", R).
+!check(6) <- .abolish(big(_)); .findall(X, big(X), R); .print("6: ", R).
+!check(7) <- .abolish(p(_)[k]); .findall(X, p(X), R); .print("7: ", R).
+!check(8) <- .relevant_rules(big(_), L); .length(L, R); .print("8: ", R).
+!check(9) <- .findall(X + 1, p(X), R); .print("9: ", R).
+!check(10) <- .count(3, R); .print("10: ", R).
-!check(I)[error(E)] <- .print(I, ": ", E).
