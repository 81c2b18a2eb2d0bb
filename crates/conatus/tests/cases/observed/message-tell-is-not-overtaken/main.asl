// A receiver with mail plans of its own still takes in what it is told before it answers the next question.
!main.
+!main <-
   .send(keeper, tell, level(1)); .send(keeper, askOne, level(_), level(First)); .print(First);
   .send(keeper, tell, level(2)); .send(keeper, askOne, level(_), level(Second)); .print(Second);
   .send(keeper, untell, level(2)); .send(keeper, askOne, level(_), level(Third)); .print(Third);
   .stopMAS.
