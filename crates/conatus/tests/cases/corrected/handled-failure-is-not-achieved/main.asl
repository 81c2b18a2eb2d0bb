// A goal whose failure was handled finishes without being reported as achieved.
!main.
+!main <- !bad.
+!bad <- .fail.
-!bad.
^!bad[state(State)] <- .print(State).
