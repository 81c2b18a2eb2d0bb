// A robot that chooses afresh at every step, wherever no rule binds it.
!roam.

+!roam : at(X, Y) & facing(Way) & rule(X, Y, Way, Action) <- Action; !roam.
+!roam : wall <- turn; !roam.
+!roam <- .choose(Action, [forward, turn]); Action; !roam.
