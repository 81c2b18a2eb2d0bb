// The text of a plan's body starts with its first step.
!main.
+!main <-
   .plan_label(Plan, chore); Plan = {@Label +!Goal : Context <- Body};
   .substring("sweep", Body, Position); .print(Position);
   .substring(Start, Body, 0, 5); .print(Start);
   .stopMAS.
@chore +!tidy <- sweep; mop.
