// Offers to patrol, and reports what it sees.

!enlist.

+!enlist <- .df_register(patrol).

+!visit(Place)[source(Chief)] : distance(Place, Distance)
   <- .print("On my way to the ", Place);
      .wait(Distance);
      .send(Chief, tell, seen(Place, shut)).
