// Replies to asynchronous questions change beliefs; a missing answer is an untell.
rumour[source(peer)].
!main.
+!main <-
   .send(peer, askOne, tree(_)); .wait(tree(oak)); .findall(X, tree(X)[tall, source(peer)], L); .print(L);
   .send(peer, askAll, plant(_)); .wait(plant(elm)); .findall(X, plant(X), M); .print(M);
   .send(peer, askOne, rumour); .wait(not rumour); .print("rumour retracted");
   .stopMAS.
