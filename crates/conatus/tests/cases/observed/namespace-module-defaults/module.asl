item(1).
+!run <-
   .print(u, " ", ::u, " ", f(::u), " ", this_ns, " ", default::u);
   .count(item(_), Outside); .count(::item(_), Inside); .print(Outside, " ", Inside);
   !self; !tell; !askOne; !percept; !source(u); !source; !signal; !plain.
