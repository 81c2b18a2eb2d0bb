// Adding to a free variable makes the set or the map.
!main.
+!main <-
   .set.add(One, pear); .set.add(One, fig); .print(One);
   .set.add_all(Many, [3, 1, 3]); .print(Many);
   .set.union(Joined, [b, a]); .print(Joined);
   .map.put(Prices, fig, 2); .print(Prices);
   .stopMAS.
