// Annotations that particular failures add.
!main.
+!main <-
   !a; !b; !c; !d;
   .stopMAS.
+!a <- .fail(cause(rain), error_msg("wet")).
-!a[cause(C), error(E), error_msg(M)] <- .print(C, " ", E, " ", M).
+!b <- .send(nobody, tell, x).
-!b[agent_not_found(A), error(E)] <- .print(A, " ", E).
+!c <- !slow[hard_deadline(20)]; .print(wrong).
+!slow <- .wait(2000).
-!c[error(E)] <- .print(E).
+!d <- !Unbound.
-!d[error(E)] <- .print(E).
