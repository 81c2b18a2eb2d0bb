// Unlabelled plans are numbered in source order.
!main.
+!main <-
   .relevant_plans({+!g(_)}, _, Labels); .print(Labels);
   .relevant_plans("+!g(2)", Plans); .print(Plans);
   .findall(X, .relevant_plan({+!g(X)}, _), Xs); .print(Xs);
   .plan_label(_, L[note]); .print(L);
   .stopMAS.
@named[note] +!g(1).
+!g(2) : u & v <- act; !g(1).
@[atomic] +!g(3).
