// A van that leaves the airport a little later, and is the traffic on whichever road it takes.
!wander.

+!wander
   <- .wait(20);
      for (.member(Place, [rank, airport])) {
          .choose(Road, [road1, road2, road3]);
          enter(Road);
          drive_to(Place)
      }.
