// A string sorts before its extensions, and .nth counts characters. .delete still takes a regular expression.
!main.
+!main <-
   .sort(["ab", "a b", "a"], Sorted); .print(Sorted);
   .delete(".", "a.b", Nothing); .delete("[.]", "a.b", Letters); .print([Nothing, Letters]);
   .findall(at(I, C), .nth(I, "éa", C), Characters); .print(.length("éa"), " ", Characters).
