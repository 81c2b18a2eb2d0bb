// .substring searches when its first argument is bound and extracts when it is free.
!main.
+!main <-
   for (.range(I, 1, 7)) { !check(I) };
   .stopMAS.
+!check(1) <- .findall(X, .substring("oco", "rococo", X), R); .print("1: ", R).
+!check(2) <- .findall(X, .substring("co", "rococo", _, X), R); .print("2: ", R).
+!check(3) <- .count(.substring("co", "rococo"), R); .print("3: ", R).
+!check(4) <- .substring(1, f(21), R); .print("4: ", R).
+!check(5) <- .substring(R, "rococo", 2); .print("5: ", R).
+!check(6) <- .substring(R, "rococo", 1, 3); .print("6: ", R).
+!check(7) <- .substring("c", "rococo", 3); .print("7: ", yes).
-!check(I)[error(E)] <- .print(I, ": ", E).
