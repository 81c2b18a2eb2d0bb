// Removing one of several sources raises -b, whether or not the literal is ground.
g(1)[source(self), source(x)].
h(1)[source(self), source(x)].
!main.
+!main <- -g(1); -h(_); ?g(1)[|A]; ?h(1)[|B]; .print(A, B).
-g(_) <- .print("-g").
-h(_) <- .print("-h").
