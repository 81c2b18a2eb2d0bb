// Which containers .member, .length and .empty accept.
!main.
+!main <-
   for (.range(I, 1, 11)) { !check(I) };
   .stopMAS.
+!check(1) <- .findall(X, .member(X, [u, v | _]), R); .print("1: ", R).
+!check(2) <- .member(u, [u[k]]); .print("2: ", yes).
+!check(3) <- .member(u[k], [u]); .print("3: ", yes).
+!check(4) <- .member(_, "uv"); .print("4: ", yes).
+!check(5) <- .member(u); .print("5: ", yes).
+!check(6) <- .length([u, v | _], R); .print("6: ", R).
+!check(7) <- .length("", R); .print("7: ", R).
+!check(8) <- .length(f(u), R); .print("8: ", R).
+!check(9) <- .empty(""); .print("9: ", yes).
+!check(10) <- .empty(u); .print("10: ", yes).
+!check(11) <- .empty([[]]); .print("11: ", yes).
-!check(I)[error(E)] <- .print(I, ": ", E).
