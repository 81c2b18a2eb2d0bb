tree(oak)[tall]. tree(elm). heard[source(wind)].
plant(X) :- tree(X).
+?height(30).
