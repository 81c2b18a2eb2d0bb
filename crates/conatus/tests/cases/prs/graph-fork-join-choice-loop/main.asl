// Bindings travel with tokens: a join merges them, a failed exit drops its own, and a loop starts afresh.
n(0).
!main.
+!main <- graph {
      start -> a, b : true;
      a -> c : { .print(left); X = 1 }
      b -> d : { .wait(1); .print(right); Y = 2 };
      c, d -> e : .print("joined ", X, " ", Y);
      e -> f : { Z = wrong; .fail };
      e -> f : { .print("second exit"); Z = ok };
      f -> f : { ?n(N); N < 2; .print("round ", N); -+n(N + 1) };
      f -> done : true
   };
   .print("result ", X, " ", Y, " ", Z);
   !stuck; !clash.
+!stuck <- graph { 0 -> 1 : true; 0 -> 2 : true; 1, 2 -> 3 : .print(wrong) }.
+!clash <- graph { 0 -> 1, 2 : true; 1 -> 3 : X = 1; 2 -> 4 : X = 2; 3, 4 -> 5 : .print(X) }.
-!stuck[error(E)] <- .print(E).
-!clash[error(E)] <- .print(E).
