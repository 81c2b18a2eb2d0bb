// A seed fixes one generator that .random and math.random share.
!main.
+!main <-
   for (.range(I, 1, 6)) { !check(I) };
   .stopMAS.
+!check(1) <- .set_random_seed(11); .random(R); .print("1: ", R).
+!check(2) <- R = math.random; .print("2: ", R).
+!check(3) <- .set_random_seed(11); .findall(X, .random(X, 2), R); .print("3: ", R).
+!check(4) <- .set_random_seed(11); .findall(X, .random([u, v, w], X, 6), R); .print("4: ", R).
+!check(5) <- .random([], R); .print("5: ", R).
+!check(6) <- .random(0.5); .print("6: ", yes).
-!check(I)[error(E)] <- .print(I, ": ", E).
