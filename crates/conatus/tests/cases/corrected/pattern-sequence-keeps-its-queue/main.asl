// sga pursues goals one at a time, the oldest first. Jason lets them overlap when they come close together.
!main.
+!main <- ++order(1); ++order(2); ++order(3).
{ begin sga("+order(N)", "true", serve(N)) }
{ end }
+!serve(N) <- .print("start ", N); .wait(10); .print("end ", N).
