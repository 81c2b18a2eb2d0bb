// A goal called as the last step of an atomic plan is still atomic.
!main. !noise.
+!noise <- .print(n1); .print(n2); .print(n3).
+!main <- !g(1).
@[atomic] +!g(1) <- .print(a1); !g(2).
+!g(2) <- .print(a2); .print(a3); .print(a4).
