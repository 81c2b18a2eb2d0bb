// The first argument of .concat chooses between lists and text.
!main.
+!main <-
   for (.range(I, 1, 9)) { !check(I) };
   .stopMAS.
+!check(1) <- .concat(oak, R); .string(R); .print("1: ", R).
+!check(2) <- .concat(1, 2.5, R); .print("2: ", R).
+!check(3) <- .concat(u, [v, "w"], R); .print("3: ", R).
+!check(4) <- .concat("x", 'y z', f('q'), R); .print("4: ", R).
+!check(5) <- .concat(u, 1, u1); .print("5: ", yes).
+!check(6) <- .concat(u, v, w); .print("6: ", yes).
+!check(7) <- .concat([u], [], [[v]], R); .print("7: ", R).
+!check(8) <- .concat([u], v, R); .print("8: ", R).
+!check(9) <- .concat([u], [v], w); .print("9: ", yes).
-!check(I)[error(E)] <- .print(I, ": ", E).
