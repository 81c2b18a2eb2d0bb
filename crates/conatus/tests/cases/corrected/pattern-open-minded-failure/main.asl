// omc fails the caller when the failure condition comes. Jason drops the intention without a word.
!main.
+!main <-
   +wanted(a); !!trip(a); .wait(100); +closed(a); .wait(100);
   .stopMAS.
+!trip(To) <- !at(To); .print("trip to ", To, " is over").
-!trip(To) <- .print("trip to ", To, " failed").
{ begin omc(at(To), closed(To), wanted(To)) }
+!at(To) <- .print("walking to ", To); .wait(never).
{ end }
