// omc ends a goal as achieved when its motive goes, or when its belief comes.
!main.
+!main <-
   +wanted(b); !!trip(b); .wait(100); -wanted(b); .wait(100);
   !trip(c);
   .stopMAS.
+!trip(To) <- !at(To); .print("trip to ", To, " is over").
{ begin omc(at(To), closed(To), wanted(To)) }
+!at(c) <- +at(c); .print(wrong).
+!at(To) <- .print("walking to ", To); .wait(never).
{ end }
