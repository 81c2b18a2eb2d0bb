// A rule: what to say to someone.
greeting(Name, Text) :- .concat("Hello, ", Name, "!", Text).

// A plan for a goal. The project file gives this goal to alice.
+!greet(Other) : greeting(Other, Text)
   <- .send(Other, tell, heard(Text));
      +greeted(Other).

// A plan for a new belief, here one that another agent has told us.
+heard(Text)[source(Other)]
   <- .print(Other, " says: ", Text);
      if (not greeted(Other)) { !greet(Other) }.
