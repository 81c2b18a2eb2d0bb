// bc skips a goal that holds, ends it when the belief comes, and takes another pattern to build on.
open(gate).
!main.
+!main <-
   !open(gate); .print("was open");
   !!porter; !open(door); .print("opened by the porter");
   !lit; .print("lit");
   .stopMAS.
+!porter <- .wait(100); +open(door).
{ begin bc(open(What)) }
+!open(What) <- .print("pushing the ", What); .wait(never); .print(wrong).
{ end }
{ begin bc(lit, ebdg(lit)) }
+!lit <- .print("match").
+!lit <- .print("lighter"); +lit.
{ end }
