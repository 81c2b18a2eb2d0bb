// Visits each cell of its own columns once, always the nearest next, and vacuums where there is dust.
unvisited(X, Y) :- columns(First, Last) & floor(X, Y) & X >= First & X <= Last & not visited(X, Y).

!sweep.

+!sweep : here(X, Y) & dusty
   <- vacuum; .print("vacuumed ", X, ",", Y); !sweep.
+!sweep : here(X, Y) & unvisited(X, Y)
   <- +visited(X, Y); !sweep.
+!sweep : here(X, Y) & unvisited(_, _)
   <- .min(cell(math.abs(X - X2) + math.abs(Y - Y2), X2, Y2), unvisited(X2, Y2), cell(_, ToX, ToY));
      while (not here(ToX, ToY)) { approach(ToX, ToY) };
      !sweep.
+!sweep <- .print("visited ", .count(visited(_, _)), " cells").
