// Every branch of |&| hands on its bindings, and not only the last to finish.
!main.
+!main <- !quick(X) |&| !slow(Y); .print(X, " ", Y); !race.
+!quick(1).
+!slow(2) <- .wait(50).
+!race <- .fail ||| !slow(_); .print("race won").
