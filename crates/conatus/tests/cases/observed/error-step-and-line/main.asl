// The code annotation is the innermost failed step, with bindings applied and no operator.
!main.
+!main <-
   for (.range(I, 1, 8)) { !case(I) };
   .stopMAS.
+!case(1) <- N = 1; !absent(N).
+!case(2) <- N = 1; !only_two(N).
+!case(3) <- N = 1; ?absent(N).
+!case(4) <- N = 1; if (true) { N > 2 }.
+!case(5) <- N = 1; .member(N, []).
+!case(6) <- +alarm; .print(wrong).
+!case(7) <- ?asked(1).
+!case(8) <- .wait(never, 5); .print(wrong).
+!only_two(2).
+?asked(2).
+alarm <- .fail.
-!case(I)[error(E), code(C), code_line(L)] <- .print(I, " ", E, " ", C, " line ", L).
