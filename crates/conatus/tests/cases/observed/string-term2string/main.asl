// .term2string prints, parses or compares text.
!main.
+!main <-
   for (.range(I, 1, 9)) { !check(I) };
   .stopMAS.
+!check(1) <- .term2string(f("u", 1), R); .print("1: ", R).
+!check(2) <- .term2string("u", S); .length(S, R); .print("2: ", R).
+!check(3) <- .term2string(R, "f(1 + 2)"); .print("3: ", R).
+!check(4) <- .term2string(R, "u & not v"); .print("4: ", R).
+!check(5) <- .term2string(R, "{+!g <- act}"); .print("5: ", R).
+!check(6) <- .term2string(R, "-3"); .number(R); .print("6: ", R).
+!check(7) <- .term2string(R, "two words"); .atom(R); .print("7: ", R).
+!check(8) <- .term2string(f(1), "f(1)"); .print("8: ", yes).
+!check(9) <- .term2string(f(1), "f( 1 )"); .print("9: ", yes).
-!check(I)[error(E)] <- .print(I, ": ", E).
