// A reply that arrives after the timeout is discarded.
!main.
+!main <-
   .send(peer, askOne, slow(_), A, 30); .print(A);
   .send(peer, tell, go); .wait(answered); .wait(100);
   .findall(X, slow(X), L); .print(L);
   .stopMAS.
