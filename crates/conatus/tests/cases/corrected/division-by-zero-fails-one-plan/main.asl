// `div` by zero fails its plan, and no other intention.
!main. !other.
+!main <- X = 1 div 0; .print("wrong ", X).
-!main[error(Kind)] <- .print(Kind).
+!other <- .wait(300); .print("the other intention survives").
