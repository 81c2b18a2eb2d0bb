// Does the laundry: collects every load, washes them all, and puts each back where it was.
+!laundry(Loads)[source(Who)]
   <- for (.member(Load, Loads) & lies(Load, Room)) { +belongs(Load, Room); !fetch(Load) };
      !enter(cellar);
      for (.member(Load, Loads)) { !!washed(Load) };
      for (.member(Load, Loads)) { .wait(clean(Load)); !fetch(Load) };
      for (belongs(Load, Room)) { !enter(Room); put_down(Load) };
      .abolish(belongs(_, _));
      .send(Who, tell, done(Loads)).

+!washed(Load) <- wash(Load); .print("washed the ", Load, " at ", system.time).

+!fetch(Load) : lies(Load, Room) <- !enter(Room); pick_up(Load).

+!enter(Room) : robot_in(Room).
+!enter(Room) <- go(Room).
