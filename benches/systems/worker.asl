{ include("collatz.asl") }

!ask.

+!ask <- .send(master, achieve, work).

+!search(Task)
   <- !sum(Task * 300, Task * 300 + 300, 0, Steps);
      .send(master, achieve, found(Steps));
      !ask.
