// An agent's own action is a STRIPS rule: its effects are one atomic change, and raise events.
on_floor(box).
action lift(X) : on_floor(X) <- -on_floor(X); +holding(X).
action spill <- -holding(_); false.
action enter when open <- .wait(2).
!main. !porter.
+!main <- lift(box); !again; !clumsy; enter; .print("entered at ", system.time).
+holding(X)[source(self)] : not on_floor(X) <- .print("holding ", X).
-holding(_) <- .print(wrong).
+!again <- lift(box).
-!again[error(E)] <- .print(E).
+!clumsy <- spill.
-!clumsy : holding(box) <- .print("still holding").
+!porter <- .wait(5); .print(opened); +open.
