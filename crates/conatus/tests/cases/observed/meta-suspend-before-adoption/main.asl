// A goal that is suspended while it is still an event is announced as suspended, and later as resumed.
!main.
+!main <- !post; .wait(100); .print("resuming"); .resume(job); .wait(100); .stopMAS.
@[atomic] +!post <- !!job; .suspend(job).
+!job <- .wait(20); .print("done").
^!job[state(suspended)] <- .print("suspended").
^!job[state(resumed)[reason(resume_ia)]] <- .print("resumed").
