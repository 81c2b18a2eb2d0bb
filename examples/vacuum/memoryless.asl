// A robot that always acts alike in the same square and heading: each choice becomes one of its rules.
!roam.

+!roam : at(X, Y) & facing(Way) & rule(X, Y, Way, Action) <- Action; !roam.
+!roam : wall <- turn; !roam.
+!roam : at(X, Y) & facing(Way) <- .choose(Action, [forward, turn]); +rule(X, Y, Way, Action); Action; !roam.
