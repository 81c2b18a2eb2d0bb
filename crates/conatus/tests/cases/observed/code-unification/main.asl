// Bodies, triggers and plans unify part by part.
!main.
+!main <-
   for (.range(I, 1, 13)) { !check(I) };
   .stopMAS.
+!check(1) <- {a; b; c} = {_; R}; .print("1: ", R).
+!check(2) <- {!g; b} = {R; _}; .print("2: ", R).
+!check(3) <- {!g(1)} = {!R}; .print("3: ", R).
+!check(4) <- {!g} = {?g}; .print("4: ", yes).
+!check(5) <- {a} = a; .print("5: ", yes).
+!check(6) <- {+!g(1)} = {+!R}; .print("6: ", R).
+!check(7) <- {+!g} = {-!g}; .print("7: ", yes).
+!check(8) <- {+!g[a]} = {+!g[a, b]}; .print("8: ", yes).
+!check(9) <- {+!g[a, b]} = {+!g[a]}; .print("9: ", yes).
+!check(10) <- {+!g(1) : c <- a; b} = {+!G : C <- _}; R = [G, C]; .print("10: ", R).
+!check(11) <- {+!g <- a} = {+!g : R <- _}; .print("11: ", R).
+!check(12) <- {@l +!g <- a} = {@R +!g <- a}; .print("12: ", R).
+!check(13) <- {@l +!g <- a} = {@m +!g <- a}; .print("13: ", yes).
-!check(I)[error(E)] <- .print(I, ": ", E).
