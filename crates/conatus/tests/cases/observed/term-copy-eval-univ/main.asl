// Copying, evaluating and taking terms apart.
p(1).
!main.
+!main <-
   for (.range(I, 1, 9)) { !check(I) };
   .stopMAS.
+!check(1) <- .copy_term(f(A, A), C); C = f(1, R); A = 2; .print("1: ", R).
+!check(2) <- .rename_apart(f(A, B, A), R); R = f(1, 2, _); A = 5; .print("2: ", R).
+!check(3) <- .eval(R, p(Y)); Y = other; .print("3: ", R).
+!check(4) <- .eval(R, p(9)); .print("4: ", R).
+!check(5) <- .eval(R, 3); .print("5: ", R).
+!check(6) <- ~u(1)[k] =.. R; .print("6: ", R).
+!check(7) <- R =.. [f, [1], [k]]; .print("7: ", R).
+!check(8) <- R =.. ["f", [1], []]; .print("8: ", R).
+!check(9) <- N::X =.. [n, f, [], []]; R = [N, X]; .print("9: ", R).
-!check(I)[error(E)] <- .print(I, ": ", E).
