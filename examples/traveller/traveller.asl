// A traveller after de Silva, Meneguzzi and Logan's account of PRS: a plan each for a walk, a trip in the city, a far
// journey and the way home. The actions are rules over its own beliefs, so it needs no world.

at(home). raining. bus_strike.
near(home, park). same_city(park, station). far(station, coast).

action walk(To) : at(From) & not raining <- -at(From); +at(To).
action ride(bus, To) : at(From) & not bus_strike <- -at(From); +at(To).
action ride(Vehicle, To) : at(From) & Vehicle \== bus <- -at(From); +at(To).

!holiday. !weather.

+!weather <- .wait(50); -raining; .print("the rain stops").

+!holiday <- for (.member(Place, [park, station, coast, home])) { achieve at(Place); .print("reached: ", Place) }.

// A fork and a join: find the shoes while waiting for dry weather.
@walk +!travel(To) achieves at(To) : at(From) & near(From, To) <- graph {
    start      -> a, b  : .print("getting ready");
    a          -> ready : .print("shoes on");
    b          -> dry   : .wait(not raining);
    ready, dry -> there : walk(To);
}.

// A choice: the second exit is tried when the first fails.
@city +!travel(To) achieves at(To) : at(From) & same_city(From, To) <- graph {
    stop -> there : { ride(bus, To); .print("took the bus") };
    stop -> there : { ride(taxi, To); .print("took a taxi") };
}.

// Not series-parallel: boarding needs the ticket and the bag, but the message needs only the ticket.
@far +!travel(To) achieves at(To) : at(From) & far(From, To) <- graph {
    start          -> a, b          : .print("planning");
    a              -> packed        : .print("bag packed");
    b              -> ticket, dated : .print("ticket bought");
    packed, ticket -> aboard        : .print("on the train");
    dated          -> expected      : .print("hotel told");
    aboard, expected -> there       : ride(train, To);
}.

// There is no flight, so this plan fails and the next is tried.
@fly_home +!travel(home) achieves at(home) <- .print("looking for a flight"); ?flight(home); ride(plane, home).
@home +!travel(home) achieves at(home) <- .print("took the night train"); ride(train, home).
