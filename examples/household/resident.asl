// Asks for the laundry to be done, and then looks for itself.
!ask.

+!ask <- .send(robot, achieve, laundry([shirts, towels])).

+done(Loads)
   <- for (.member(Load, Loads) & clean(Load) & lies(Load, Room)) { .print("clean ", Load, " in the ", Room) }.
