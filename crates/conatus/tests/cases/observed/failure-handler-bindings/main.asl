// A handler sees bindings from the trigger and context, not from the failed body.
!main.
+!main <-
   !body(A); !show(caller, A);
   !head(B); !show(caller, B);
   !context(C); !show(caller, C);
   !fallback(D); !show(caller, D);
   ?query(E); !show(caller, E);
   .stopMAS.
+!body(X) <- X = 1; .fail.
-!body(X) <- !show(handler, X).
+!head(2) <- .fail.
-!head(X) <- !show(handler, X).
+!context(X) : X = 3 <- .fail.
-!context(X) <- !show(handler, X).
+!fallback(_) <- .fail.
-!fallback(4).
+?query(_) <- .fail.
-?query(5).
+!show(Who, X) : .ground(X) <- .print(Who, " ", X).
+!show(Who, _) <- .print(Who, " free").
