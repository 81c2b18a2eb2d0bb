// Missing keys, defaults and enumeration order of maps.
!main.
+!main <-
   for (.range(I, 1, 9)) { !check(I) };
   .stopMAS.
+!check(1) <- !sample(R); .print("1: ", R).
+!check(2) <- !sample(M); .map.get(M, w, R); .print("2: ", R).
+!check(3) <- !sample(M); .map.get(M, w, R, none); .print("3: ", R).
+!check(4) <- !sample(M); .map.remove(M, v, R); .print("4: ", R).
+!check(5) <- !sample(M); .map.remove(M, w, R); .print("5: ", R).
+!check(6) <- !sample(M); .findall(K, .map.key(M, K), R); .print("6: ", R).
+!check(7) <- !sample(M); .findall(V, .map.value(M, V), R); .print("7: ", R).
+!check(8) <- !sample(M); .map.copy(M, R); .map.clear(M); .empty(M); .print("8: ", R).
+!check(9) <- !sample(M); .member(_, M); .print("9: ", yes).
-!check(I)[error(E)] <- .print(I, ": ", E).
+!sample(M) <- .map.create(M); .map.put(M, v, 1); .map.put(M, u, "s"); .map.put(M, v, 2).
