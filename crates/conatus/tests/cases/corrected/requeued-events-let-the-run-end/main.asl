// With events=requeue an event waits until a plan applies. One that never gets a plan costs nothing.
early. hopeless.
!main.
+!main <- .wait(10); .print("opening"); +open.
+early : open <- .print("handled at last").
+hopeless : false.
