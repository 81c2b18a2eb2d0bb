+!boil(Food) <- .print("boiling ", Food).
