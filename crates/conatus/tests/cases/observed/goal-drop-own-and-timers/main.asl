// Dropping can end the caller; .drop_all_intentions also cancels .at timers.
!main.
+!main <-
   !!a; !!b; !!c; .wait(100);
   .at("now +100", {+!ring(1)}); .drop_all_events; .wait(250);
   .at("now +100", {+!ring(2)}); .drop_all_intentions; .wait(250);
   !!later; .wait(30); .drop_future_intention(ring(_)); .eval(R, .desire(later)); .print(R);
   .stopMAS.
+!a <- .print(a); .drop_intention; .print(wrong).
+!b <- .print(b); .drop_intention(b); .print(wrong).
+!c <- .print(c); .drop_desire(c); .print(wrong).
+!ring(N) <- .print("ring ", N).
+!later <- .wait(never); !ring(3).
