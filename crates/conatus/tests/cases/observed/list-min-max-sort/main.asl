// Extremes and sorting follow term order; lists compare element by element.
height(oak, 30). height(elm, 12). height(fir, 41).
!main.
+!main <-
   for (.range(I, 1, 12)) { !check(I) };
   .stopMAS.
+!check(1) <- .max([4, u, "s", [z]], R); .print("1: ", R).
+!check(2) <- .min([4, u, "s", [z]], R); .print("2: ", R).
+!check(3) <- .min([], R); .print("3: ", R).
+!check(4) <- .max(u, R); .print("4: ", R).
+!check(5) <- .max(H, height(_, H), R); .print("5: ", R).
+!check(6) <- .min(k(H, T), height(T, H), R); .print("6: ", R).
+!check(7) <- .max(H, width(H), R); .print("7: ", R).
+!check(8) <- .sort([[2], [10], [1, 5], [[0]], ["s"], [u], [], [1]], R); .print("8: ", R).
+!check(9) <- .sort([u[y], u[x, z], u, ~u, u(1), n::u, v], R); .print("9: ", R).
+!check(10) <- .sort("ba", R); .print("10: ", R).
+!check(11) <- .reverse("maple", R); .print("11: ", R).
+!check(12) <- .reverse(maple, R); .print("12: ", R).
-!check(I)[error(E)] <- .print(I, ": ", E).
