// Negative maxima, div beyond 32 bits, NaN, an operand that is no number, a step in .range, a list with a variable.
!main.
+!main <-
   .print(math.max([-3, -1]));
   .print(5000000000 div 2);
   N = 0 / 0; if (N <= 1 & N >= 1) { .print(wrong) } else { .print("NaN is not both <= and >= 1") }
   !add_one(foo);
   if (.range(3, 1, 9, 2) & not .range(2, 1, 9, 2)) { .print("3 is in 1,3,5.. and 2 is not") }
   .print(.length([_, b])).
+!add_one(X) <- .print(X + 1).
-!add_one(_)[error(Kind)] <- .print(Kind).
