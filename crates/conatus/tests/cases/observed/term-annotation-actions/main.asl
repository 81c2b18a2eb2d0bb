// Adding annotations and nesting or stripping sources.
!main.
+!main <-
   for (.range(I, 1, 7)) { !check(I) };
   .stopMAS.
+!check(1) <- .add_annot(u[k], j, R); .print("1: ", R).
+!check(2) <- .add_annot([u, [v], 1, "s"], k, R); .print("2: ", R).
+!check(3) <- .add_annot(u, [j, k], R); .print("3: ", R).
+!check(4) <- .add_annot(u, k, u); .print("4: ", yes).
+!check(5) <- .add_nested_source(u[k, source(x), source(y)], z, R); .print("5: ", R).
+!check(6) <- .add_nested_source([u, 1], z, R); .print("6: ", R).
+!check(7) <- .remove_source_annot([u[k, source(x)], f(v[source(x)])], R); .print("7: ", R).
-!check(I)[error(E)] <- .print(I, ": ", E).
