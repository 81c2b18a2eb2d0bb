// mg restores a lost belief; rc ends a goal when its motivation goes.
!main.
+!main <-
   ?warm; -warm; .wait(100); ?warm; .print("warm again");
   +hungry; !!dinner; .wait(100); -hungry; .wait(100);
   .stopMAS.
+!dinner <- !fed; .print("dinner over").
{ begin mg(warm) }
+!warm <- .print("heating"); +warm.
{ end }
{ begin rc(fed, hungry) }
+!fed <- .print("cooking"); .wait(never); .print(wrong).
{ end }
