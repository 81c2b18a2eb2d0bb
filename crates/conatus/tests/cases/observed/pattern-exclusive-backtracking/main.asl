// ebdg tries each plan once until the goal is believed.
!main.
+!main <-
   !lit; .print("done"); !lit; .print("already"); -lit; !lit; .print("done again");
   .stopMAS.
{ begin ebdg(lit) }
+!lit <- .print("match").
+!lit <- .print("flint"); .fail.
+!lit <- .print("lighter"); +lit.
{ end }
