// Sub-plans are visible to their parent and siblings only.
!main.
+!main <-
   !parent(1); !greet;
   .stopMAS.
+!parent(X) : Y = 2 <- !greet; !global; !sibling; !match(1); !match(9); !risky; !!greet; .wait(100). {
   +!greet <- .print("inner ", X, Y).
   +!sibling <- !greet.
   +!match(X) <- .print("inner match").
   +!risky <- .fail.
   -!risky <- .print("inner handler").
}
+!global <- !greet.
+!greet <- .print("outer").
+!match(_) <- .print("outer match").
