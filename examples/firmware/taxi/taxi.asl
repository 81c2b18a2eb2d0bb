// A taxi that takes three fares to the airport, and argues about the road. The reasoner runs on the device.
{ revise(oldest) }

road(road1). road(road2). road(road3).
~traffic(road2). ~traffic(road3).

take(road1) -< passengers.
~take(road1) -< passengers & rush_hour.
take(R) -< road(R) & passengers & ~traffic(R).
~take(R) -< road(R) & passengers & traffic(R).

!work(3).

+!work(0).
+!work(Fares) <- load; +passengers; !drive; unload; -passengers; drive_to(rank); !work(Fares - 1).

// What the driver sees of a road displaces what he believed of it.
+!drive : take(Road)
   <- enter(Road);
      if (busy) { +traffic(Road) } else { +~traffic(Road) };
      drive_to(airport).
