// The length of all Collatz sequences that start in a stretch of numbers.
+!sum(End, End, Steps, Steps).
+!sum(N, End, Before, Steps) <- !descend(N, Before, After); !sum(N + 1, End, After, Steps).

+!descend(1, Steps, Steps).
+!descend(N, Before, Steps) : N mod 2 == 0 <- !descend(N div 2, Before + 1, Steps).
+!descend(N, Before, Steps) <- !descend(3 * N + 1, Before + 1, Steps).
