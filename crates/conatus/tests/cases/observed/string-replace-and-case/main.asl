// Replacement and case changes work on the printed form of any term.
!main.
+!main <-
   for (.range(I, 1, 7)) { !check(I) };
   .stopMAS.
+!check(1) <- .replace("rococo", "co", "-", R); .print("1: ", R).
+!check(2) <- .replace("r2d22", "[0-9]+", "<$0>", R); .print("2: ", R).
+!check(3) <- .replace(f(u), "u", "v", R); .string(R); .print("3: ", R).
+!check(4) <- .replace("uv", "", ".", R); .print("4: ", R).
+!check(5) <- .upper_case(f(u, "v"), R); .print("5: ", R).
+!check(6) <- .lower_case("OaK", R); .print("6: ", R).
+!check(7) <- .lower_case("U", u); .print("7: ", yes).
-!check(I)[error(E)] <- .print(I, ": ", E).
