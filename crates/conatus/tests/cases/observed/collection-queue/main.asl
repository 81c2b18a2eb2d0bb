// First-in first-out and priority queues.
!main.
+!main <-
   for (.range(I, 1, 6)) { !check(I) };
   .stopMAS.
+!check(1) <- .queue.create(R); .queue.add(R, v); .queue.add_all(R, [u, w]); .print("1: ", R).
+!check(2) <- .queue.create(Q); .queue.add_all(Q, [v, u]); .queue.head(Q, H); .queue.remove(Q, X); .queue.to_list(Q, L); R = [H, X, L]; .print("2: ", R).
+!check(3) <- .queue.create(Q, priority); .queue.add_all(Q, [5, 3, 4]); .queue.remove(Q, A); .queue.remove(Q, B); R = [A, B]; .print("3: ", R).
+!check(4) <- .queue.create(Q); .queue.add(Q, u); .queue.copy(Q, C); .queue.clear(Q); .length(C, R); .print("4: ", R).
+!check(5) <- .queue.create(Q); .queue.head(Q, R); .print("5: ", R).
+!check(6) <- .queue.create(Q); .queue.remove(Q, R); .print("6: ", R).
-!check(I)[error(E)] <- .print(I, ": ", E).
