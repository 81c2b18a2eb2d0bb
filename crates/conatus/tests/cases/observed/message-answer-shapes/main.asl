// What synchronous questions return.
!main.
+!main <-
   .send(peer, askOne, tree(_), A); .print(A);
   .send(peer, askOne, plant(_), B); .print(B);
   .send(peer, askOne, heard, C); .print(C);
   .send(peer, askOne, height(_), D); .print(D);
   .send(peer, askOne, absent, E); .print(E);
   .send(peer, askAll, tree(_), F); .print(F);
   .send(peer, askAll, height(_), G); .print(G);
   .send([peer], askOne, tree(elm), H); .print(H);
   .send(peer, askHow, {+!absent}, I); .print(I);
   .stopMAS.
