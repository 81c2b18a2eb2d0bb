// A preserve misses the gap inside -+, and sees any other loss, that by the last step included.
level(1).
!main.
+!main <- preserve (level(_)) { X = 1 }; .print("kept ", X);
   preserve (level(_)) { -+level(2); .print(replaced) };
   !last_step; !from_the_start.
+!last_step <- preserve (level(_)) { -level(_) }; .print(wrong).
+!from_the_start <- preserve (level(_)) { .print(wrong) }.
-!last_step[error(E)] <- .print(E).
-!from_the_start[error(E)] <- .print(E).
