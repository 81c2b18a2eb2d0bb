// Sends the nearest rover to look at a place.

!inspect(gate).

+!inspect(Place)
   <- .df_subscribe(patrol);
      .wait(.count(provider(_, "patrol"), 2));
      .df_search(patrol, Rovers);
      .send(Rovers, askOne, distance(Place, _), Answers);
      .findall(offer(D, Rover), .member(distance(Place, D)[source(Rover)], Answers), Offers);
      .min(Offers, offer(_, Nearest));
      .send(Nearest, achieve, visit(Place)).

+seen(Place, State)[source(Rover)] <- .print(Rover, " finds the ", Place, " ", State); .stopMAS.
