// What the inspection actions report about waiting and suspended goals.
!main.
+!main <-
   !!waiter(7); !!sleeper; .wait(100);
   .intend(waiter(X), Id); .intention(Id, State, Stack); .length(Stack, Depth); State =.. [Name, _, _]; .print(X, " ", Name, " ", Depth);
   Stack = [im(_, Trigger, Body, _) | _]; .print(Trigger, Body);
   .suspended(sleeper, Why); .print(Why);
   .eval(I, .intend(sleeper)); .eval(D, .desire(sleeper)); .print(I, " ", D);
   .intention(_, Mine, _, current); .print(Mine);
   .suspend(waiter(_)); +go; .wait(100); .print("still held"); .resume(waiter(_)); .wait(100);
   .stopMAS.
+!waiter(_) <- !block; .print("released").
+!block <- .wait(go); .print("woke").
+!sleeper <- .suspend.
