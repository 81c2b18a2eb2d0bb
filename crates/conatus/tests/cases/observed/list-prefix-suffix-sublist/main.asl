// Prefixes, suffixes and sublists come longest first.
!main.
+!main <-
   for (.range(I, 1, 10)) { !check(I) };
   .stopMAS.
+!check(1) <- .findall(X, .prefix(X, [1, 2, 3]), R); .print("1: ", R).
+!check(2) <- .findall(X, .suffix(X, [1, 2, 3]), R); .print("2: ", R).
+!check(3) <- .findall(X, .sublist(X, [1, 2, 3]), R); .print("3: ", R).
+!check(4) <- .findall(X, .prefix(X, "elm"), R); .print("4: ", R).
+!check(5) <- .findall(X, .suffix(X, "elm"), R); .print("5: ", R).
+!check(6) <- .findall(X, .sublist([X, _], [1, 2, 3]), R); .print("6: ", R).
+!check(7) <- .findall(X, .sublist(X, []), R); .print("7: ", R).
+!check(8) <- .sublist([1, 3], [1, 2, 3]); .print("8: ", yes).
+!check(9) <- .prefix("u", [u]); .print("9: ", yes).
+!check(10) <- .sublist("e", "elm"); .print("10: ", yes).
-!check(I)[error(E)] <- .print(I, ": ", E).
