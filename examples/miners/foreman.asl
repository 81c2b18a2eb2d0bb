// Hands out the nearest job: a nugget that someone has seen, or a lookout from which nobody has looked yet.
open(dig(X, Y), X, Y) :- seen(X, Y) & not given(dig(X, Y)).
open(look(X, Y), X, Y) :- .range(X, 3, 29, 6) & .range(Y, 3, 29, 6) & not given(look(X, Y)).

@[atomic]
+?job(X, Y, Job) : open(_, _, _)
   <- .min(offer(math.abs(X - X2) + math.abs(Y - Y2), Task), open(Task, X2, Y2), offer(_, Job));
      +given(Job).
+?job(_, _, rest).

+resting : .count(resting[source(_)], 4) & stored(Count) & not given(report)
   <- +given(report); .print(Count, " nuggets are in the depot").
