// Uses each part of the C interface that no example does.
!start.

+!start
   <- .print("mean ", math.average([1, 2])); show([a, "text", ~f(2.5), -3, _]);
      measure(Depth); .print("depth ", Depth);
      .wait(50); .print("at ", system.time);
      .choose(Side, [left, right]); 'odd name'(Side);
      .send(base, askOne, weather(_), Reply); .print(Reply);
      (hoist ||| .wait(5));
      .wait(wind(Speed, From) & .count(cloud(_), 2)); .print(Speed, " from ", From);
      !!deep(0); .wait(1); .broadcast(tell, done); .stopMAS.

+!deep(N) <- !deep(N + 1); move.

+order(Item)[source(Who)] <- .print(Who, " orders ", Item).
