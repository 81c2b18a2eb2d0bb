// The first match binds the pattern, so an open one stops or wakes one goal at a time.
!main.
+!main <-
   !!guest(ann); !!guest(bo); !!guest(cy); .wait(50);
   .suspend(guest(Who)); .eval(Bound, .ground(Who)); .print(Bound, " ", .count(.intend(guest(_))));
   .suspend(guest(ann)); .suspend(guest(bo)); .suspend(guest(cy)); .print(.count(.intend(guest(_))));
   .resume(guest(_)); .print(.count(.intend(guest(_))));
   .resume(guest(_)); .print(.count(.intend(guest(_))));
   .stopMAS.
+!guest(_) <- .wait(dinner).
