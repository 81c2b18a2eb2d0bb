// sga adopts a goal for each event whose context holds, also after one has failed.
!main.
+!main <-
   +order(1); .wait(100); +order(0); .wait(100); +order(13); .wait(100); +order(2); .wait(100);
   .stopMAS.
{ begin sga("+order(N)", "N > 0", serve(N)) }
{ end }
+!serve(13) <- .print("refusing 13"); .fail.
+!serve(N) <- .print("serving ", N).
