{ include("collatz.asl") }

!search.

+!search
   <- .my_name(Me);
      .replace(Me, "searcher", "", Digits);
      .term2string(Task, Digits);
      !sum(Task * 300, Task * 300 + 300, 0, Steps);
      .send(master, achieve, found(Steps)).
