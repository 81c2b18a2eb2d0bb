// achieve does nothing if the formula holds, and otherwise goes through the plans until it does.
!main.
+!main <- achieve at(depot); achieve at(Where); .print("at ", Where); achieve p & not q; !hopeless.
+!wait_about achieves at(_) <- .print(idle).
+!drive(To) achieves at(To) <- +at(To); .print("fails after reaching ", To); .fail.
+!walk(To) achieves at(To) <- .print(wrong).
+!pair achieves p & not q <- +p; .print(both).
+!hopeless <- achieve rich.
-!hopeless[error(E)] <- .print(E).
