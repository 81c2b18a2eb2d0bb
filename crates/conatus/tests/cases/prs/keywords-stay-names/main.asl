// Every program of Jason's keeps its meaning.
action. event. percept.
!main.
+!main <- for (.member(Step, [graph, achieve(x), preserve(y)])) { !achieves(Step) };
   .findall(B, .member(B, [action, event, percept]) & B, L); .print(L).
+!achieves(Step) <- .print(Step).
