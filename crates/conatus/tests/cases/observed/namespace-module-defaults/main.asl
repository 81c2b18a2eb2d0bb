// Inside a module, arguments and a few keywords stay in the default namespace.
{ include("module.asl", shop) }
!main.
+!main <-
   !shop::run;
   .stopMAS.
+!NS::Goal <- Goal =.. [F, _, _]; .print(NS, " ", F).
