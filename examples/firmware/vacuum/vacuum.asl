// A robot on a ring of cells, one of which has its dock. It has only propositions, and so needs no heap.
!clean.

+!clean : spotless    <- !return.
+!clean : battery_low <- !return; charge; !clean.
+!clean : dirty       <- suck; !clean.
+!clean               <- forward; !clean.

// A full bag makes `suck` fail.
-!clean <- !return; empty_bag; !!clean.

+!return : docked.
+!return <- forward; !return.

+battery_low <- beep.
