// A trigger without a source finds the plans that ask for one, but not those that ask for other annotations.
!main.
+!main <-
   .relevant_plans({+!pay(_)}, Plans); !count(Plans);
   .relevant_plans({+!pay(_)[source(bank)]}, FromBank); !count(FromBank);
   .print(.count(.relevant_plan({+!pay(_)}, _)));
   .send(clerk, askHow, {+!pay(_)}, Learnt); !count(Learnt);
   .stopMAS.
+!pay(_)[source(shop)].
+!pay(_)[source(_)].
+!pay(_)[urgent].
+!count(List) <- .length(List, Count); .print(Count).
