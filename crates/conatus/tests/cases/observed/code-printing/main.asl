// How quoted code and the control statements inside it print.
!main.
+!main <-
   .print({act; !g; !!h; ?t; +b; -c; -+d; ++e; --f; +<g; +>h; 1 < 2});
   .print({if (a) {b} elif (c) {d} else {e}});
   .print({for (p) {q}; while (r) {s}});
   .print({a |&| b; c ||| d});
   .print({@l +!g : a & not b <- ?(c | d)});
   .print({-?g}, {^!g[state(finished)]}, {h :- a | b});
   N = 1; .print({act(N + 1)});
   .stopMAS.
