// A formula that fails, or whose answers are only collected, leaves no binding behind.
!main.
+!main <-
   if (X = 1 & false) { .print(wrong) } .print(X);
   if (not (Y = 2 & false)) { .print(Y) }
   .findall(Z, Z = 3, _); .print(Z);
   .delete(f(_), [f(1), g, f(2)], Rest); .print(Rest);
   p[f(V, 2)] = p[f(1, 1), f(2, 2)]; .print("matched ", V).
