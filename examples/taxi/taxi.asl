// A taxi that takes two fares from the rank to the airport. What it does next is whatever is warranted next.
{ include("$conatus/decision.asl") }

// With "http://127.0.0.1:8300" here, it asks `conatus serve roads.delp` instead.
decision::program("roads.delp").
decision::intentions([pick_up, take(road1), take(road2), take(road3), drop_off]).
decision::rules(["take(road1) -< passengers, ~at_airport",
                 "~take(road1) -< passengers, ~at_airport, rush_hour",
                 "take(R) -< passengers, ~at_airport, ~traffic(R)",
                 "pick_up -< at_rank, ~passengers",
                 "drop_off -< passengers, at_airport"]).
decision::verbose.

fares_left(2).

!start.

+!start : hour(Hour)
   <- +decision::facts([Hour, ~traffic(road2), ~traffic(road3), ~at_airport, ~passengers, at_rank]);
      !decision::decide.

+!decision::pursue(pick_up)
   <- .print("boards");
      load;
      !decision::believe(passengers);
      leave_rank;
      !decision::believe(~at_rank).

+!decision::pursue(take(Road))
   <- .print("drives along ", Road);
      enter(Road);
      if (busy(Road)) { !decision::believe(traffic(Road)) } else { !decision::believe(~traffic(Road)) };
      drive_to(airport);
      !decision::believe(at_airport).

+!decision::pursue(drop_off) : fares_left(Fares)
   <- .print("unloads");
      unload;
      !decision::believe(~passengers);
      drive_to(rank);
      !decision::believe(at_rank);
      !decision::believe(~at_airport);
      -+fares_left(Fares - 1);
      if (Fares == 1) { +decision::stop }.
