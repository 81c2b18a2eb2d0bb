// A free head matches every rule of the default namespace.
warm :- sunny.
wet(X) :- rain(X).
garden::dry :- not wet(_).
sunny.
!main.
+!main <-
   .relevant_rules(_, All); !count(All);
   .relevant_rules(wet(_), Some); !count(Some);
   .stopMAS.
+!count(List) <- .length(List, Count); .print(Count).
