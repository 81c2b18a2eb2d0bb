tasks(400).
next(1).
total(0, 0).

@hand_out[atomic]
+!work[source(Worker)] : next(Task) & tasks(Last) & Task <= Last
   <- -+next(Task + 1);
      .send(Worker, achieve, search(Task)).
+!work.

@add_up[atomic]
+!found(Steps) : total(Done, Sum) & tasks(Done + 1) <- .print("RESULT ", Sum + Steps).
@go_on[atomic]
+!found(Steps) : total(Done, Sum) <- -+total(Done + 1, Sum + Steps).
