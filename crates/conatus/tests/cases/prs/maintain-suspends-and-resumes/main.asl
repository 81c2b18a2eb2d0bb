// While the repair runs the block is frozen: its timer and its inner preserve wait, and other intentions do not.
charged. loaded.
!main. !drain. !sibling.
+!main <- maintain (charged) { preserve (loaded) { .print("drive 1"); .wait(10); .print("drive 2 at ", system.time) } };
   .print(done).
+!drain <- .wait(5); -charged.
+!sibling <- .wait(12); .print("sibling at ", system.time).
+!charge achieves charged <- .print("charging at ", system.time); -loaded; .wait(20); +loaded; +charged;
   .print("charged at ", system.time).
