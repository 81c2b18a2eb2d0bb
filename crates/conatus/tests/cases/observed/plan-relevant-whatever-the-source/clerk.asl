+!pay(_)[source(_)] <- .print(paid).
