// Asks the foreman for one job after another, and reports all gold that it sees on the way.
!work.

+!work : here(X, Y) <- .send(foreman, askOne, job(X, Y, _), job(_, _, Job)); !do(Job).

+!do(look(X, Y)) <- !reach(X, Y); !work.
+!do(dig(X, Y)) : depot(DepotX, DepotY)
   <- !reach(X, Y); dig;
      !reach(DepotX, DepotY); unload;
      .print("brought the nugget from ", X, ",", Y);
      !work.
+!do(rest) <- .send(foreman, tell, resting).

+!reach(X, Y) <- while (not here(X, Y)) { approach(X, Y) }.

+glint(X, Y) <- .send(foreman, tell, seen(X, Y)).
