level(1).
+!Any <- .print("caught ", Any).
