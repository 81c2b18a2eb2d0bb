// Patterns that react to the same belief all do so, also in a namespace. In Jason only the first does.
{ begin namespace(trip) }
{ begin smc(dive, storm) }
+!dive : calm.
{ end }
{ begin smc(climb, storm) }
+!climb <- .wait(3); .fail.
{ end }
{ begin mg(warm, ebdg(warm)) }
+!warm <- .print("heating"); +warm.
{ end }
{ end }
!diver. !climber. !weather.
+!diver <- !trip::dive; .print(wrong).
-!diver <- .print("the diver gives up").
+!climber <- !trip::climb; .print(wrong).
-!climber <- .print("the climber gives up").
+!weather <- .wait(20); +trip::storm; .wait(20); -trip::warm.
