// Each round makes an agent, new atoms, strings and predicates, and mail both ways, and then lets them all go.
// With the guest's, a round has 25 steps.
rounds(400000).

!main.

+!main : rounds(Count) <- !round(Count).

+!round(0) <- .print("RESULT done").
+!round(N)
   <- .concat("guest", N, Guest);
      .create_agent(Guest, "guest.asl");
      .concat("note", N, "(", N, ")", Text);
      .term2string(Note, Text);
      +Note;
      .send(Guest, tell, Note);
      .send(Guest, askOne, echo(Text, _), echo(_, Loud));
      -+last(Loud);
      .wait(thanks(N));
      .abolish(thanks(_));
      -Note;
      .kill_agent(Guest);
      !round(N - 1).
