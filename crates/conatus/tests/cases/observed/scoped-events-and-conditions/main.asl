// Which belief events reach a sub-plan, and how conditions end a goal.
!main.
+!main <-
   !!watch; .wait(50);
   +ping(1); .wait(50);
   ++ping(2); .wait(50);
   .signal({+ping(3)}); .wait(50);
   +stop; .wait(50); .signal({+ping(4)}); .wait(50);
   !skipped; .print("skipped");
   .at("now +100", {+finish}); !open; .print("closed");
   .stopMAS.
+!watch <: stop <- .print("watching"). {
   +ping(N) <- .print("scoped ", N).
}
+ping(N) <- .print("global ", N).
+!skipped <: true <- .print(wrong).
+!open <: false <- .print("open"). {
   +finish <- .done; .print(wrong).
}
