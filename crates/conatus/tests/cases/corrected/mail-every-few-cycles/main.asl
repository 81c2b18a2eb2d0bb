// With nrcbp=4 a busy agent lets three cycles pass before it reads mail.
!main.
+!main <- .send(self, tell, news); .print(1); .print(2); .print(3); .print(4); .print(5); .print(6).
+news <- .print(news).
