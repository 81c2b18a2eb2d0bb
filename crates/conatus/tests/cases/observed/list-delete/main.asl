// .delete removes by position, range, element or regular expression.
!main.
+!main <-
   for (.range(I, 1, 11)) { !check(I) };
   .stopMAS.
+!check(1) <- .delete(1, [1, 2, 1], R); .print("1: ", R).
+!check(2) <- .delete(7, [u, v], R); .print("2: ", R).
+!check(3) <- .delete(u, [u[k], v, u], R); .print("3: ", R).
+!check(4) <- .delete([u], [[u], u], R); .print("4: ", R).
+!check(5) <- .delete(1, 3, [u, v, w, x], R); .print("5: ", R).
+!check(6) <- .delete(1, 9, [u, v, w], R); .print("6: ", R).
+!check(7) <- .delete(2, 1, [u, v, w], R); .print("7: ", R).
+!check(8) <- .delete(2, "maple", R); .print("8: ", R).
+!check(9) <- .delete(1, 3, "maple", R); .print("9: ", R).
+!check(10) <- .delete("[ae]", "maple", R); .print("10: ", R).
+!check(11) <- .delete(a, "maple", R); .print("11: ", R).
-!check(I)[error(E)] <- .print(I, ": ", E).
