// A free tail on the right side takes the annotations that fit nothing else there.
!main.
+!main <-
   box[big, red] = box[First | Others]; .print(First, " ", Others);
   box[big, old, red] = box[old | Rest]; .print(Rest);
   box[big] = Name[Only | Nothing]; .eval(Free, not .ground(Nothing)); .print(Name, " ", Only, " ", Free);
   .eval(Closed, box[big, red] = box[big]); .print(Closed);
   .stopMAS.
