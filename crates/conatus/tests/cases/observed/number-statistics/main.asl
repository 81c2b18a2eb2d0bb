// Functions over lists of numbers, and domain errors.
!main.
+!main <-
   for (.range(I, 1, 13)) { !check(I) };
   .stopMAS.
+!check(1) <- R = math.sum([]); .print("1: ", R).
+!check(2) <- R = math.sum([1, u, 2]); .print("2: ", R).
+!check(3) <- R = math.average([1, u, 2]); .print("3: ", R).
+!check(4) <- R = math.average([]); .print("4: ", R).
+!check(5) <- R = math.mean([1, 2, 9]); .print("5: ", R).
+!check(6) <- R = math.median([9, 1, 2]); .print("6: ", R).
+!check(7) <- R = math.median([4, 1, 2, 3]); .print("7: ", R).
+!check(8) <- R = math.std_dev([2, 4, 6]); .print("8: ", R).
+!check(9) <- R = math.min([3, 1, 2]); .print("9: ", R).
+!check(10) <- R = math.sqrt(-1); .print("10: ", R).
+!check(11) <- R = math.log(0); .print("11: ", R).
+!check(12) <- R = math.log(math.e); .print("12: ", R).
+!check(13) <- R = math.ceil(-0.5); .print("13: ", R).
-!check(I)[error(E)] <- .print(I, ": ", E).
