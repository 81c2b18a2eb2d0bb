// Fetches the books that readers ask for. A slow lookup or drive holds up only its own intention.

+wanted(Title) : .string(Title) <- !fetch(Title).

+!fetch(Title)
   <- Shelf = catalogue.shelf(Title);
      !collect(Title, Shelf);
      .print("Here is ", Title).
-!fetch(Title)[error_msg(Reason)] <- .print("Sorry about ", Title, ": ", Reason).

// There is one trolley, so one trip at a time.
@[atomic]
+!collect(Title, Shelf) <- drive(Shelf); take(Title); drive(desk).
