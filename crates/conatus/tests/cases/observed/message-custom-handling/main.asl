// A kqml_received plan adds a performative or answers a question itself.
!main.
+!main <-
   .send(peer, shout, hello); .wait(echo(X, T)); .print(X, " ", T);
   .send(peer, askOne, special, A); .print(A);
   .send(self, tell, note); .wait(note[source(S)]); .print(S);
   .stopMAS.
